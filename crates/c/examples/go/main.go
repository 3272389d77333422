// Signs three messages through cgo, compares them with Go's own signatures, and verifies them in bulk.
package main

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"log"
)

func main() {
	public, secret, err := ed25519.GenerateKey(nil)
	if err != nil {
		log.Fatal(err)
	}
	var records []Record
	for _, message := range [][]byte{[]byte("pay 5"), []byte("pay 6"), nil} {
		signature, err := Sign(secret.Seed(), message)
		if err != nil {
			log.Fatal(err)
		}
		if !bytes.Equal(signature, ed25519.Sign(secret, message)) {
			log.Fatal("the signature is not crypto/ed25519's")
		}
		records = append(records, Record{public, message, signature})
	}
	records[1].Message = []byte("pay 600")

	verdicts, err := VerifyMany(records)
	if err != nil {
		log.Fatal(err)
	}
	for i, verdict := range verdicts {
		if verdict == nil {
			fmt.Printf("%d: valid\n", i)
		} else {
			fmt.Printf("%d: %v\n", i, verdict)
		}
	}
}
