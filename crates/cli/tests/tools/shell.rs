//! A folder of its own for each test, which is also its home, with `tughra` on the path.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    /// The folder holds a file `data`, and a password in `password`.
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        shell.write("data", "release 1.0\n");
        shell.write("password", "correct horse\n");
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn run(&self, script: &str) -> Run {
        let programs = Path::new(env!("CARGO_BIN_EXE_tughra")).parent().unwrap();
        let output = Command::new("bash")
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(&self.0)
            .env_clear()
            .env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()))
            .env("HOME", self.0.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Every command must succeed. Gives stdout, without its last line end.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let run = self.run(script);
        assert_eq!(run.status, 0, "{script}\n{run:?}");
        run.stdout.trim_end().into()
    }

    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str, script: &str) -> Run {
        let run = self.run(script);
        assert!(run.status == status && run.stderr.contains(cause), "{script}\nwanted {status}, {cause:?}\n{run:?}");
        run
    }
}
