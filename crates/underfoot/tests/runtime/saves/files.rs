//! Saves as files.

use std::fs;

use underfoot::{ErrorKind, Save};

use crate::yard::{self, LAWN};

fn painted(patches: usize) -> Save {
    let mut world = yard::world();
    let (lawn, ice) = (world.collider("Lawn").unwrap(), world.surface("ice").unwrap());
    (0..patches).for_each(|_| _ = world.paint(lawn, LAWN, 1.0, ice).unwrap());
    world.save()
}

#[test]
fn a_reader_sees_the_old_save_or_the_new_one_and_nothing_else_is_left_in_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot é 1.ufs");
    let saves = [painted(1), painted(3000)];
    saves[0].write(&path).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (0..40).for_each(|turn| saves[turn % 2].write(&path).unwrap()));
        while !writer.is_finished() {
            let read = Save::open(&path).unwrap();
            assert!(saves.iter().any(|save| save.as_bytes() == read.as_bytes()));
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn only_a_save_or_an_empty_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ufp");
    fs::write(&path, yard::pack().as_bytes()).unwrap();
    let message = painted(1).write(&path).unwrap_err().to_string();
    assert_eq!(message, format!("{}: it is not a save, so it was left as it is", path.display()));
    assert_eq!(fs::read(&path).unwrap(), yard::pack().as_bytes());
    assert!(painted(1).write(folder.path()).is_err());

    for old in [&[][..], &painted(9).as_bytes()[..40]] {
        fs::write(&path, old).unwrap();
        painted(1).write(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), painted(1).as_bytes());
    }
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.ufs");
    let save = painted(1);
    let newer = [b"UFSV\x02", &save.as_bytes()[5..]].concat();
    let delta = yard::world().delta_since(&yard::world());
    let cases = [
        (yard::pack().as_bytes().to_vec(), ErrorKind::NotASave, "it is not a save of underfoot's"),
        (delta, ErrorKind::NotASave, "it is a delta, not a save"),
        (Vec::new(), ErrorKind::Truncated, "it ends early, after 0 bytes"),
        ([save.as_bytes(), b"\n"].concat(), ErrorKind::Damaged, "it is damaged: it is longer than its header says"),
        (newer, ErrorKind::NewerVersion, "it is of version 2, and this release reads up to 1: upgrade underfoot"),
    ];
    for (bytes, kind, cause) in cases {
        fs::write(&path, bytes).unwrap();
        let error = Save::open(&path).unwrap_err();
        assert_eq!((error.kind(), error.to_string()), (kind, format!("{}: {cause}", path.display())));
    }
    let nowhere = folder.path().join("missing/slot.ufs");
    for error in [Save::open(&nowhere).unwrap_err(), save.write(&nowhere).unwrap_err()] {
        assert_eq!(error.io_kind(), Some(std::io::ErrorKind::NotFound));
        assert!(error.to_string().starts_with(nowhere.to_str().unwrap()));
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target] = ["latest.ufs", "slot.ufs"].map(|name| folder.path().join(name));
    symlink("slot.ufs", &link).unwrap();
    painted(1).write(&link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    painted(2).write(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&target).unwrap(), painted(2).as_bytes());
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}
