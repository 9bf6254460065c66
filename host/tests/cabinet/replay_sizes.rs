//! Whatever is recorded can be read, and what only unpacks without end can't.

use std::fs;
use std::io::{Read, Write};

use cabinet_engine::journal::{Record, SIGNATURE, VERSION};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{IDLE, TestDir};

pub fn unpacked(replay: &[u8]) -> Vec<u8> {
    let mut records = Vec::new();
    MultiGzDecoder::new(&replay[SIGNATURE.len() + 1..]).read_to_end(&mut records).unwrap();
    records
}

pub fn packed(members: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let mut file = [SIGNATURE, &[VERSION]].concat();
    for records in members {
        let mut member = GzEncoder::new(&mut file, Compression::default());
        member.write_all(&records).and_then(|()| member.finish()).unwrap();
    }
    file
}

#[test]
fn a_round_that_unpacks_to_more_than_any_fixed_limit_is_read() {
    let dir = TestDir::new();
    let flood = "local text = ('.'):rep(2000)
        function on.tick(tick) for count = 1, 500 do publish('map', { text, count }) end end";
    dir.write("flood.lua", flood).write("idle.lua", IDLE);
    let report = dir.json("run bomberman -p idle.lua,count=2 --mod flood.lua --ticks 420 --record a.replay");
    assert_eq!(dir.json("replay a.replay"), report);
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    let dir = TestDir::new();
    dir.run("run cervi --ticks 5 --record a.replay");
    let whole = fs::read(dir.path("a.replay")).unwrap();
    let (records, start) = (unpacked(&whole), SIGNATURE.len() + 1);
    let at = |key: &[u8]| memchr::memmem::find(&records, key).unwrap();
    let (header, round, end) = (at(b"\x81\xa5entry"), at(b"\x81\xa9round_end"), at(b"\x81\xa5seats\x83"));
    for (repeated, cause) in [
        (rmp_serde::to_vec_named(&Record::Thought).unwrap().repeat(1 << 17), "unpacks to more"),
        (vec![0; 1 << 20], "is damaged"),
        (records[header..end].to_vec(), "comes twice"),
    ] {
        let bomb = [packed([records[..round].to_vec()]), packed([repeated])[start..].repeat(10_000)].concat();
        dir.write("b.replay", bomb).refuses("replay b.replay --verify", &[cause]);
    }
}

#[test]
fn a_bot_that_is_run_again_hears_all_of_a_talkative_team() {
    let dir = TestDir::new();
    let talkative = "local pad = ('x'):rep(900)
        function think(view)
          for _ = 1, 4 do radio.send { way = math.random(4), pad = pad } end
          return view.radio[1] and ({ 'up', 'left', 'down', 'right' })[view.radio[1].value.way]
        end";
    dir.write("cat.lua", talkative).run(
        "run predator -p predator=cat.lua,count=4 -p prey=champion --rounds 14 --seed 1 --record a.replay",
    );
    assert!(unpacked(&fs::read(dir.path("a.replay")).unwrap()).len() > 32 << 20);
    assert_eq!(dir.json("replay a.replay --bot 1=cat.lua"), json!({ "differs_at": null }));
}
