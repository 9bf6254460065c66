use crate::support::TestDir;

#[test]
fn wrong_names_and_values_are_answered_with_the_right_ones() {
    let dir = TestDir::new();
    dir.write("empty.lua", "")
        .write("broken.lua", "\nfunction think(")
        .write("big.lua", " ".repeat((1 << 20) + 1));
    for (arguments, expected) in [
        ("run snail", &["unknown game 'snail'", "cervi"][..]),
        ("run cervi -p vetran -p rookie", &["unknown bot 'vetran'", "rookie, veteran"]),
        ("run cervi --arena nowhere", &["unknown arena 'nowhere'", "classic"]),
        ("run cervi --mod nothing", &["unknown mod 'nothing'"]),
        ("run cervi --set sped_up=1", &["unknown rule 'sped_up'", "speed_up"]),
        ("run cervi --set speed_up=-1", &["speed_up must be from 0 to 1000, not -1"]),
        ("run cervi --set speed_up=fast", &["speed_up", "expected a number"]),
        ("run cervi --set placing=ring", &["placing", "look_from_center"]),
        ("run cervi --set speed_up", &["RULE=VALUE"]),
        ("run cervi --set scoring.goal=3", &["unknown option 'scoring.goal'", "scoring.target"]),
        ("run cervi --set scoring.target=many", &["scoring.target must be a value like 25"]),
        ("run cervi --set gaps.size=3", &["unknown mod in this match 'gaps'"]),
        ("run cervi -p rookie,count=9", &["2 to 8 players, not 9"]),
        ("run cervi -p rookie,count=4000000000", &["2 to 8 players"]),
        ("run cervi -p rookie", &["2 to 8 players, not 1"]),
        ("run cervi -p red=rookie -p rookie", &["no sides"]),
        ("run cervi -p rookie,colour=red", &["unknown player option 'colour'", "count"]),
        ("run cervi -p human -p rookie", &["cabinet play"]),
        ("run cervi -p gone.lua -p rookie", &["cannot read gone.lua"]),
        ("run cervi -p empty.lua -p rookie", &["empty.lua", "think"]),
        ("run cervi -p broken.lua -p rookie", &["broken.lua:2:"]),
        ("run cervi -p big.lua -p rookie", &["big.lua", "1 MiB"]),
        ("run cervi --mod empty.lua --trace ./empty.lua", &["would be overwritten"]),
        ("run cervi --trace no/such/folder", &["cannot write no/such/folder"]),
        ("play cervi -p human,keys=9 -p rookie", &["8 key sets"]),
        // Elsewhere there always is one.
        #[cfg(target_os = "linux")]
        ("play cervi", &["no display", "cabinet run"]),
    ] {
        dir.refuses(arguments, expected);
    }
}

#[test]
fn wrong_controls_are_refused_with_their_line() {
    let dir = TestDir::new();
    for (controls, expected) in [
        ("return {\n{left = 'Knob'}}", &["keys.lua:2", "unknown key 'Knob'", "Numpad+"][..]),
        ("return {{left = 'A'}, {left = 'a'}}", &["bound twice"]),
        ("return {{left = {'A', 'f3'}}}", &["keeps the key 'f3'"]),
        ("return {{left = 'Esc'}}", &["keeps the key 'Esc'"]),
        ("return {{jump = 'A'}}", &["unknown button 'jump'", "left, right"]),
        ("return {left = 'A'}", &["one table for each human"]),
        ("while true do end", &["keys.lua:1", "budget"]),
    ] {
        dir.write("keys.lua", controls).refuses("play cervi --controls keys.lua", expected);
    }
}
