//! The status 0 from a verifying command means that something was verified, whatever an argument looks like.

use std::collections::BTreeSet;
use std::fs;

use crate::shell::Shell;

/// Each command with what it needs, but for the thing to check.
const COMMANDS: &[(&str, &str)] = &[
    ("verify", "-k key.pub"),
    ("jwt verify", "-k key.pub"),
    ("bulk verify", "-k key.pub"),
    #[cfg(feature = "credentials")]
    ("credential verify", "-k issuer.pub --nonce n"),
];

/// `good` is a file that verifies under each command in turn.
fn with_good(command: &str) -> Shell {
    let shell = Shell::new();
    shell.ok("tughra key generate -o key; echo '{\"message\": \"m\"}' > claims");
    shell.ok(match command {
        "verify" => "cp data good; tughra sign -k key good",
        "jwt verify" => "tughra jwt sign -k key --expires-in 1h claims > good",
        "bulk verify" => "tughra bulk sign -k key claims > good",
        _ => {
            "tughra credential keygen --template claims -o issuer; tughra credential issue -k issuer -o held claims
            tughra credential present -k issuer.pub --nonce n -o good held"
        }
    });
    shell
}

/// Every option in the command's help: alone, with a value joined to it, and in a cluster.
fn flags(shell: &Shell, command: &str) -> BTreeSet<String> {
    let help = shell.ok(&format!("tughra {command} --help"));
    let words = help.split([' ', ',', ';', '\n', ']']).filter(|word| word.starts_with('-') && word.len() > 1);
    let flags: BTreeSet<_> = words.chain(["-V", "--version", "--", "-hh", "-Vm"]).collect();
    assert!(flags.contains("--key") && flags.contains("-h"), "{help}");
    let joined = |flag: &str| if flag.starts_with("--") { format!("{flag}=good") } else { format!("{flag}good") };
    flags.into_iter().flat_map(|flag| [flag.into(), joined(flag)]).collect()
}

#[test]
fn no_option_stands_in_for_the_thing_to_check() {
    for (command, needs) in COMMANDS {
        let shell = with_good(command);
        let good = if *command == "jwt verify" { "--file good" } else { "good" };
        shell.ok(&format!("tughra {command} {needs} {good}"));
        for flag in flags(&shell, command) {
            for line in [format!("{needs} '{flag}'"), format!("'{flag}' {needs}")] {
                let run = shell.run(&format!("tughra {command} {line}"));
                assert!(matches!(run.status, 1 | 2) && run.stdout.is_empty(), "{command} {line}: {run:?}");
            }
        }
    }
}

#[test]
fn a_file_that_a_wildcard_names_is_never_an_option() {
    for (command, needs) in [("verify", "-k ../key.pub"), ("bulk verify", "-k ../key.pub")] {
        let shell = with_good(command);
        let check = format!("cd dist; tughra {command} {needs}");
        shell.ok(&format!("mkdir dist; cp good* dist; {check} *"));
        for flag in flags(&shell, command) {
            let path = shell.path(&format!("dist/{flag}"));
            fs::write(&path, "unsigned").unwrap();
            assert_eq!(shell.run(&format!("{check} *")).status, 2, "{command} {flag}");
            fs::remove_file(path).unwrap();
        }
    }
    let shell = with_good("verify");
    shell.ok("mkdir dist; cd dist; touch -- -h -k -- a; tughra sign -k ../key ./*");
    for files in ["./*", "-- *"] {
        assert_eq!(shell.ok(&format!("cd dist; tughra verify -k ../key.pub {files}")).lines().count(), 4);
    }
    shell.fails(2, "both an option and a file", "touch ./--force; tughra sign -k key -o password --force data");
}

#[test]
fn help_and_the_version_succeed_only_alone() {
    let shell = Shell::new();
    for alone in ["-h", "--help", "-V", "--version", "help", "help jwt verify", "jwt help verify", "jwt verify --help"]
    {
        assert!(shell.ok(&format!("tughra {alone}")).contains("tughra"));
    }
    for more in
        ["-h verify", "-V data", "verify data -h", "verify -hk key", "jwt verify --help x", "sign -k key --help"]
    {
        assert_eq!(shell.fails(2, "nothing was", &format!("tughra {more}")).stdout, "");
    }
    shell.fails(2, "tughra verify -k KEY FILE", "tughra -Vm data -p key.pub");
}

#[test]
fn a_later_argument_does_not_change_gits_operation() {
    let shell = Shell::new();
    shell.ok("tughra key generate -o key; tughra sign -k key data; touch signers");
    for flag in ["-Ycheck-novalidate", "-Y check-novalidate", "-qYcheck-novalidate", "-h", "--help", "-V", "-l"] {
        let run = shell.run(&format!("tughra -Y verify -n file -f signers -I dev -s data.sig {flag} < data"));
        assert!(run.status != 0 && !run.stdout.contains("Good"), "{flag}: {run:?}");
    }
}

#[test]
fn no_message_quotes_an_argument_that_could_be_a_key() {
    let shell = Shell::new();
    shell.ok("tughra key generate -o key; tughra sign -k key data");
    let forms = [
        "base64 -w0 key",
        "base64 key",
        "cat key",
        "tughra key convert key --format hex",
        "tughra key convert key --format jwk",
        "tughra key convert key --format minisign",
        "echo 'nWGxne/9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A='",
        "echo '--Gxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A'",
    ];
    let lines = [
        "\"$S\"",
        "key \"$S\"",
        "key show \"$S\"",
        "key generate --alg \"$S\" -o new",
        "sign -k \"$S\" data",
        "sign \"-k$S\" data",
        "sign -k key \"$S\"",
        "sign -k key --format \"$S\" data",
        "sign -k key \"--context-hex=${S}0\" data",
        "sign -k key --force=\"$S\" data",
        "verify -k key -s \"$S\" data",
        "verify -k key -n \"$S\" data",
        "jwt sign -k key data \"$S\"",
        "bulk sign -k key \"$S\"",
        "credential issue -k \"$S\" -o new data",
        "-Y sign -n git -f \"$S\" data",
        "-Y sign -q -n git -f \"$S\" data",
    ];
    for form in forms {
        let secret = shell.ok(&format!("{form} | tee secret"));
        let runs = secret.split(|it: char| !it.is_ascii_alphanumeric() && !"+/-_".contains(it));
        let pieces: Vec<_> =
            runs.filter(|run| run.len() > 32).flat_map(|run| [&run[2..16], &run[run.len() - 14..]]).collect();
        assert!(!pieces.is_empty());
        for line in lines {
            let run = shell.run(&format!("S=$(cat secret); tughra {line}"));
            assert!(run.status != 0 && !pieces.iter().any(|piece| run.stderr.contains(piece)), "{line}: {run:?}");
        }
    }
}

#[test]
fn a_passphrase_in_place_of_its_file_is_not_repeated() {
    let shell = Shell::new();
    shell.ok("tughra key generate --format openssh --password-file password -o key");
    for line in [
        "jwt sign data --hmac -k",
        "jwt verify a.b.c --hmac -k",
        "sign -k key data --password-file",
        "key generate -o new --password-file",
        "key convert key --format pkcs8 --password-file password --new-password-file",
    ] {
        let run = shell.fails(2, "names no file", &format!("tughra {line} 'correct horse battery staple'"));
        assert!(!run.stderr.contains("horse"), "{run:?}");
    }
}
