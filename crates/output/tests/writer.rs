//! The writer of files. The command's tests add signals and redirected streams.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Barrier;
use std::thread;

use tughra_output::file::{Error, Existing, Readers, Staged, same_file, write, write_key_pair};

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_has_no_name_until_it_is_published() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let mut staged = Staged::create(&path, Readers::Owner).unwrap();
    staged.write_all(b"first").unwrap();
    assert!(cfg!(windows) || names(folder.path()).is_empty());
    thread::spawn(|| staged.publish(Existing::Keep)).join().unwrap().unwrap();

    assert!(matches!(write(&path, b"second", Readers::Owner, Existing::Keep), Err(Error::Exists(_))));
    Staged::create(&path, Readers::Owner).unwrap().write_all(b"dropped").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"first");
    write(&path, b"third", Readers::Anyone, Existing::Replace).unwrap();
    assert_eq!((fs::read(&path).unwrap(), names(folder.path())), (b"third".into(), vec!["out".into()]));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn writers_that_race_leave_a_matching_pair() {
    let folder = tempfile::tempdir().unwrap();
    let (path, start) = (folder.path().join("key"), Barrier::new(4));
    for round in 0..200 {
        thread::scope(|scope| {
            for writer in 0..4 {
                let (path, start, key) = (&path, &start, format!("{round} {writer}"));
                scope.spawn(move || {
                    start.wait();
                    write_key_pair(path, key.as_bytes(), key.as_bytes(), Existing::Replace).unwrap();
                });
            }
        });
        assert_eq!(fs::read(&path).unwrap(), fs::read(path.with_extension("pub")).unwrap());
        assert_eq!(names(folder.path()), ["key", "key.pub"]);
    }
}

#[test]
fn half_a_pair_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("key");
    fs::create_dir(path.with_extension("pub")).unwrap();
    for existing in [Existing::Keep, Existing::Replace] {
        assert!(write_key_pair(&path, b"secret", b"public", existing).is_err());
        assert_eq!(names(folder.path()), ["key.pub"]);
    }
}

#[test]
#[cfg(unix)]
fn links_lead_to_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let [file, hard, soft, other] = ["key", "hard", "key.pub", "other"].map(|name| folder.path().join(name));
    fs::write(&file, "old").and(fs::write(&other, "old")).unwrap();
    fs::hard_link(&file, &hard).and(std::os::unix::fs::symlink(&file, &soft)).unwrap();
    assert!(same_file(&file, &hard) && same_file(&soft, &file));
    assert!(!same_file(&file, &other) && !same_file("/dev/null", "/dev/null") && !same_file("missing", "missing"));

    assert!(write_key_pair(&file, b"secret", b"public", Existing::Replace).is_err());
    assert_eq!(fs::read(&file).unwrap(), b"old");
    write(&soft, b"new", Readers::Anyone, Existing::Replace).unwrap();
    assert!(soft.is_symlink() && fs::read(&file).unwrap() == b"new");
}
