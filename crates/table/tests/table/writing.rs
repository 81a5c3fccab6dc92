//! Safe CSV, and files that are never half there.

use std::{fs, io};

use regretless_table::{CsvWriter, remove_unfinished_files, write_atomically};

use crate::{assert_refused, read};

#[test]
fn formulas_are_disarmed_and_read_back() {
    let names = ["=cmd|' /C calc'!A0", "+1+1", "-x", "@SUM(A1)", "'=already", "-1.5", "it's"];
    let mut csv = CsvWriter::new(Vec::new());
    csv.text("name").text("n").end_row().unwrap();
    names.iter().for_each(|name| csv.text(name).integer(1).end_row().unwrap());
    let file = String::from_utf8(csv.finish().unwrap()).unwrap();
    assert_eq!(
        file,
        "name,n\n\"'=cmd|' /C calc'!A0\",1\n'+1+1,1\n'-x,1\n'@SUM(A1),1\n''=already,1\n-1.5,1\nit's,1\n"
    );
    assert_eq!(read(file).columns()[0].spellings().names, names);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    write_atomically(&path, |out| out.write_all(b"old")).unwrap();
    let fail = |out: &mut dyn io::Write| {
        out.write_all(&[0; 100_000]).and(Err(io::ErrorKind::StorageFull.into()))
    };
    assert_refused(write_atomically(&path, fail), &["cannot write", "out.csv"]);
    assert_eq!(
        (fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[test]
fn only_unfinished_files_are_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let names =
        || Vec::from_iter(folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()));
    let mut unfinished = Vec::new();
    let note_name = |_: &mut dyn io::Write| {
        unfinished = names();
        Ok(())
    };
    write_atomically(folder.path().join(".tmp.csv"), note_name).unwrap();
    fs::write(&unfinished[0], "half").unwrap();
    remove_unfinished_files(folder.path());
    assert_eq!(names(), [folder.path().join(".tmp.csv")]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"new")).unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"new");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
}
