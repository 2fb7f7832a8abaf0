use std::fs;
use std::os::unix::fs::{MetadataExt, chown, symlink};

use super::*;

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn a_write_keeps_hard_links() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old and long").unwrap();
    fs::hard_link(&file, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(text(&file), "new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_write_keeps_the_owner() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "old").unwrap();
    if chown(&file, Some(1234), Some(5678)).is_err() {
        eprintln!("Skipped: only an administrator can give a file away.");
        return;
    }
    write_atomically(&file, b"new").unwrap();
    let metadata = file.metadata().unwrap();
    assert_eq!((metadata.uid(), metadata.gid()), (1234, 5678));
}

#[test]
fn a_dangling_link_gets_its_target_and_a_circle_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (link, circle) = (folder.path().join("link"), folder.path().join("circle"));
    symlink("target", &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(text(folder.path().join("target")), "new");
    symlink("circle", &circle).unwrap();
    assert!(write_atomically(&circle, b"new").is_err());
}

#[test]
fn an_input_is_spared_whichever_is_named_first() {
    let folder = tempfile::tempdir().unwrap();
    let (input, link) = (folder.path().join("input"), folder.path().join("link"));
    fs::write(&input, "data").unwrap();
    fs::hard_link(&input, &link).unwrap();
    let mut outputs = Outputs::default();
    outputs.add_input(&input).unwrap();
    assert!(matches!(outputs.plan(&link), Err(OutputError::IsInput(_))));
    let mut outputs = Outputs::default();
    outputs.plan(&link).unwrap();
    assert!(outputs.add_input(&input).is_err());
}

#[test]
fn a_file_that_appeared_or_changed_is_kept_and_so_is_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fit.bnet");
    for (edit, copy) in [("appeared", "fit.new.bnet"), ("changed", "fit.new-2.bnet")] {
        let mut outputs = Outputs::default();
        outputs.plan(&path).unwrap();
        fs::write(&path, edit).unwrap();
        assert!(outputs.write(&path, b"result").is_err());
        assert_eq!(text(&path), edit);
        assert_eq!(text(folder.path().join(copy)), "result");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_rewrite_needs_the_text_that_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.bnet");
    fs::write(&path, "A,B").unwrap();
    let source = Disk.read(&path).unwrap();
    fs::write(&path, "A,C").unwrap();
    assert!(rewrite(&source, b"A, B").is_err());
    assert_eq!(text(&path), "A,C");
    fs::write(&path, "A,B").unwrap();
    rewrite(&source, b"A, B").unwrap();
    assert_eq!(text(&path), "A, B");
}
