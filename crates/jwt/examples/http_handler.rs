//! A server on loopback that greets the bearer of a good token, and answers 401 with the cause to anyone else.
//!
//! `cargo run --package tughra-jwt --example http_handler -- KEY_OR_JWKS [PORT]`

use std::error::Error;
use std::io::Cursor;
use std::{env, fs, thread};

use tiny_http::{Header, Request, Response, Server};
use tughra_jwt::{KeySet, Verifier};

#[derive(serde::Deserialize)]
struct Claims {
    sub: String,
}

fn authenticate(verifier: &Verifier, request: &Request) -> Result<Claims, String> {
    let header = request.headers().iter().find(|header| header.field.equiv("Authorization"));
    let credentials = header.and_then(|header| header.value.as_str().split_once(' '));
    let (_, token) =
        credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer")).ok_or("no bearer token")?;
    verifier.verify(token).map_err(|cause| cause.to_string())
}

fn handle(verifier: &Verifier, request: &Request) -> Response<Cursor<Vec<u8>>> {
    match authenticate(verifier, request) {
        Ok(claims) => Response::from_string(format!("hello, {}\n", claims.sub)),
        Err(cause) => Response::from_string(cause + "\n")
            .with_status_code(401)
            .with_header(Header::from_bytes("WWW-Authenticate", "Bearer").expect("the header is ASCII")),
    }
}

/// One verifier serves every thread.
fn serve(server: &Server, keys: KeySet) {
    let verifier = Verifier::new(keys).audience("api");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for request in server.incoming_requests() {
                    let response = handle(&verifier, &request);
                    // A client that has gone needs no answer.
                    _ = request.respond(response);
                }
            });
        }
    });
}

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let keys = KeySet::load(fs::read(env::args().nth(1).ok_or("usage: http_handler KEY_OR_JWKS [PORT]")?)?)?;
    let server = Server::http(("127.0.0.1", env::args().nth(2).map_or(Ok(8080), |port| port.parse())?))?;
    println!("listening on http://{}", server.server_addr());
    serve(&server, keys);
    Ok(())
}

#[test]
fn on_loopback() {
    use std::io::{Read, Write};

    let key = tughra_keys::SecretKey::generate(tughra_keys::Algorithm::Ed25519).unwrap();
    let (signer, keys) = (tughra_jwt::Signer::new(&key).unwrap(), KeySet::from_secret(&key).unwrap());
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = server.server_addr().to_string();
    thread::spawn(move || serve(&server, keys));

    let get = |authorization: &str| {
        let (mut stream, mut answer) = (std::net::TcpStream::connect(&address).unwrap(), String::new());
        write!(stream, "GET / HTTP/1.0\r\nAuthorization: {authorization}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].to_owned(), answer.lines().last().unwrap().to_owned())
    };
    let bearer = |audience| {
        let token = signer.sign(&serde_json::json!({"sub": "user-1", "aud": audience, "exp": 1u64 << 40})).unwrap();
        get(&format!("Bearer {token}"))
    };
    assert_eq!(bearer("api"), ("200".into(), "hello, user-1".into()));
    assert_eq!(bearer("billing"), ("401".into(), "audience is billing, wanted api".into()));
    assert_eq!(get("Basic abc"), ("401".into(), "no bearer token".into()));
}
