// Checks each token on standard input with golang-jwt, and prints golang-jwt's own token of the same claims.
package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"strings"

	"github.com/golang-jwt/jwt/v5"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func der(file []byte) []byte {
	block, _ := pem.Decode(file)
	return block.Bytes
}

func main() {
	var cases []struct {
		Alg, Token     string
		Secret, Public []byte
	}
	must(0, json.NewDecoder(os.Stdin).Decode(&cases))
	for _, c := range cases {
		var secret, public any = c.Secret, c.Public
		if !strings.HasPrefix(c.Alg, "HS") {
			secret = must(x509.ParsePKCS8PrivateKey(der(c.Secret)))
			public = must(x509.ParsePKIXPublicKey(der(c.Public)))
		}
		key := func(*jwt.Token) (any, error) { return public, nil }
		token := must(jwt.Parse(c.Token, key, jwt.WithValidMethods([]string{c.Alg}), jwt.WithAudience("api")))
		fmt.Println(must(jwt.NewWithClaims(token.Method, token.Claims).SignedString(secret)))
	}
}
