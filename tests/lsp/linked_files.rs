//! The SIFs and tables that a model names: which text is read, and as what.

use serde_json::json;

use crate::client::{Client, uri};
use crate::common::Folder;
use crate::fixtures::{CASCADE, LINKED};

#[test]
fn a_model_follows_its_files_on_disk_and_in_buffers() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let prior = uri(&folder.path("prior.sif"));
    client.expect(&model, &["uncalibrated"]);

    folder.write("prior.sif", "Ras NF-kB\n");
    client.expect(&model, &["broken-file"]);
    client.expect(&prior, &["bad-sif-line"]);

    client.open(&prior, "NF-kB 1 Ras\n");
    client.expect(&model, &[]);
    client.close(&prior);
    client.expect(&model, &["broken-file"]);

    folder.write("prior.sif", "Ras -1 NF-kB\n");
    client.expect(&prior, &[]);
}

#[cfg(unix)]
#[test]
fn a_file_is_followed_when_one_of_the_same_size_and_date_replaces_it() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    client.expect(&model, &["uncalibrated"]);

    let (prior, unpacked) = (folder.path("prior.sif"), folder.path("unpacked"));
    folder.write(&unpacked, folder.read("prior.sif").replace('1', " "));
    let date = prior.metadata().unwrap().modified().unwrap();
    let file = std::fs::File::open(&unpacked).unwrap();
    file.set_modified(date).unwrap();
    std::fs::rename(unpacked, prior).unwrap();
    client.expect(&model, &["broken-file"]);
}

#[test]
fn an_open_table_is_read_with_its_model_at_hand() {
    // Without the model, `TR:Gli` would be a second inhibitor of `Gl`.
    let folder = Folder::with(
        "targets, factors\nGl, Gli\n#@ data \"d.csv\"\n\
        --- d.csv\nTR:Gli,TR:Gl:Inhibitors,DA:ALL,DV:Gl\n1,0,5,1\n",
    );
    let mut client = Client::start(&folder.path(""));
    client.open_file("model.bnet");
    let table = client.open_file("d.csv");
    client.expect(&table, &[]);
}

#[test]
fn a_table_that_no_model_names_is_linted_only_if_it_is_midas() {
    let folder = Folder::with(CASCADE);
    let mut client = Client::start(&folder.path(""));
    let sales = uri(&folder.path("sales.csv"));
    client.open_as("csv", &sales, "month,total\nMay,x\n");
    client.expect(&sales, &[]);
    for (language, name) in [("csv", "a.csv"), ("midas", "b.txt"), ("text", "c.txt")] {
        let blot = uri(&folder.path(name));
        client.open_as(language, &blot, "DA:ALL,DV:ERK\n5,x\n");
        client.expect(&blot, &["bad-row"]);
    }
}

const ODD_EXTENSION: &str = "targets, factors\nA, A\nB, A\n#@ network \"edges.txt\"\n\
    --- edges.txt\nA 1 B\n";

#[test]
fn a_buffer_is_read_as_its_model_links_it() {
    let folder = Folder::with(ODD_EXTENSION);
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("model.bnet");
    let edges = uri(&folder.path("edges.txt"));
    client.open_as("text", &edges, "A B\n");
    client.until(|client| client.published.contains_key(&edges));
    assert_eq!(
        client.published[&edges]["diagnostics"][0]["code"],
        "bad-sif-line"
    );

    client.close(&model);
    client.replace(&edges, "A B", "A 1 B");
    client.expect(&edges, &[]);
}

#[test]
fn a_buffer_stops_being_a_model_when_a_model_links_it() {
    let folder = Folder::with(ODD_EXTENSION);
    let mut client = Client::start(&folder.path(""));
    let edges = uri(&folder.path("edges.txt"));
    client.open_as("text", &edges, "A B\n");
    client.until(|client| client.published.contains_key(&edges));
    client.open_file("model.bnet");
    client.expect(&edges, &["bad-sif-line"]);
}

#[test]
fn a_remote_model_reads_no_local_files() {
    let folder = Folder::with(LINKED);
    let mut client = Client::start(&folder.path(""));
    let local = uri(&folder.path("model.bnet"));
    let remote = local.replace("file://", "scp://cluster.invalid");
    client.open(&remote, &folder.read("model.bnet"));
    client.expect(&remote, &["unreadable-file", "unreadable-file"]);
    assert_eq!(client.ask("documentLink", &remote, ""), json!(null));
    assert_eq!(client.ask("definition", &remote, "prior.sif"), json!(null));
}

#[cfg(unix)]
#[test]
fn a_parent_folder_is_that_of_the_real_folder() {
    let folder = Folder::with(
        "--- study/models/m.bnet\ntargets, factors\nA, A\n#@ network \"../n.sif\"\n\
        --- study/n.sif\nA 1 Right\n\
        --- n.sif\nA 1 Wrong\n",
    );
    std::os::unix::fs::symlink(folder.path("study/models"), folder.path("shortcut")).unwrap();
    let mut client = Client::start(&folder.path(""));
    let model = client.open_file("shortcut/m.bnet");
    assert_eq!(client.ask("documentSymbol", &model, "")[1]["name"], "Right");
    let real_sif = folder.path("study/n.sif").canonicalize().unwrap();
    assert_eq!(
        client.ask("documentLink", &model, "")[0]["target"],
        uri(&real_sif)
    );

    // A buffer stands for its file under whichever name it was opened.
    std::os::unix::fs::symlink(&real_sif, folder.path("alias.sif")).unwrap();
    client.open(&uri(&folder.path("alias.sif")), "A B\n");
    client.expect(&model, &["broken-file"]);
}
