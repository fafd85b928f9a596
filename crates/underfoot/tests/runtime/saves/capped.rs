//! A save or a delta that only claims to be huge is refused within 2 GiB of address space.

use std::process::Command;

use underfoot::frame::{Contacts, FrameLoop, Strike, VehicleSettings, WalkerSettings};
use underfoot::{ErrorKind, Hit, Save};

use super::damage::edited_twice;
use crate::sealing::{HEADER, resealed};
use crate::yard::LAWN;

const IS_CAPPED: &str = "UNDERFOOT_TEST_IS_CAPPED";

/// Runs the test that calls this again, in a process with the cap. Gives false in that process.
fn has_run_capped() -> bool {
    if std::env::var_os(IS_CAPPED).is_some() {
        return false;
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 2097152; exec \"$@\"", "sh"]).arg(std::env::current_exe().unwrap());
    shell.args(["--exact", std::thread::current().name().unwrap()]);
    let output = shell.env(IS_CAPPED, "1").env("RAYON_NUM_THREADS", "2").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    true
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "an emulator cannot start under the cap")]
fn a_huge_number_anywhere_in_a_save_or_a_delta_takes_no_memory() {
    if has_run_capped() {
        return;
    }
    let [earlier, later] = edited_twice();
    let mut frame = FrameLoop::new(1);
    frame.fleet.add(VehicleSettings::new(4)).unwrap();
    frame.crowd.add(WalkerSettings::new(2)).unwrap();
    frame.begin(0.1);
    frame.resolve(&later, Contacts::new().strikes(&[Strike::new(Hit::at(LAWN))]));
    let save = frame.save(&later);
    let delta = later.delta_since(&earlier);

    let mut refusals = 0;
    for bytes in [save.as_bytes(), &delta] {
        for at in HEADER..bytes.len() - 4 {
            for number in [0x00ff_ffff_u32, 0x7fff_ffff] {
                let forged = resealed([&bytes[..at], &number.to_le_bytes(), &bytes[at + 4..]].concat());
                let mut world = earlier.clone();
                let restored = Save::from_bytes(&forged).and_then(|save| FrameLoop::new(1).restore(&mut world, &save));
                refusals += usize::from(restored.or_else(|_| world.apply_delta(&forged)).is_err());
            }
        }
    }
    assert!(refusals > 1000, "{refusals}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.ufs");
    let mut claims_a_terabyte = save.as_bytes().to_vec();
    claims_a_terabyte[8..16].copy_from_slice(&(1_u64 << 40).to_le_bytes());
    std::fs::write(&path, claims_a_terabyte).unwrap();
    assert_eq!(Save::open(&path).unwrap_err().kind(), ErrorKind::Truncated);
}
