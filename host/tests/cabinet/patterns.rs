//! Our Lua's library charges for its work. Here it is compared with plain Lua's.

use std::process::Command;

use cabinet_engine::content::Kind;
use cabinet_engine::script::{Sandbox, SandboxConfig};

use crate::support::TestDir;

/// Tries seeded patterns and table edits, and returns a line for each.
const TRIALS: &str = r#"
math.randomseed(1)
local function pick(list) return list[math.random(#list)] end
local function words(list, most)
  local text = ""
  for _ = 1, math.random(0, most) do text = text .. pick(list) end
  return text
end
local CLASSES = { "a", "b", ".", "%a", "%d", "%S", "%(", "[ab]", "[^a]", "[a-c1]", "[]a]", "[%d-]", " " }
local function piece(depth)
  local kind = math.random(12)
  if kind == 1 and depth < 2 then return "(" .. piece(depth + 1) .. piece(depth + 1) .. ")" end
  if kind == 2 then return pick { "(", ")", "[a", "%", "%f", "%b(", "%2", "()", "%b()", "%baa", "%f[%w]", "%f[%W]", "(a*)b%1" } end
  return pick(CLASSES) .. pick { "", "", "*", "+", "-", "?" }
end
local function all(...)
  local found = {}
  for a, b in string.gmatch(...) do found[#found + 1] = tostring(a) .. "," .. tostring(b) end
  return table.concat(found, ";")
end
local lines = {}
local function note(case, ...)
  local results = table.pack(pcall(...))
  for i = 1, results.n do results[i] = tostring(results[i]) end
  lines[#lines + 1] = case .. " => " .. table.concat(results, "|"):gsub("[%w./]+:%d+: ", ""):gsub("argument #%d to '.-'", "")
end
for _ = 1, 3000 do
  local text, from = words({ "a", "a", "b", "1", " ", "(", ")", "]" }, 9), math.random(-4, 11)
  local pattern = pick { "", "", "^" } .. piece(0) .. piece(0) .. pick { "", "", "$" }
  do
    local case = ("%q %q %d"):format(text, pattern, from)
    note(case, string.find, text, pattern, from)
    note(case, string.find, text, words({ "a", "b", "(" }, 2), from, true)
    note(case, string.match, text, pattern)
    note(case, all, text, pattern, from)
    note(case, string.gsub, text, pattern, pick { "<%0>", "%1%%", "%2", "%", 7, { a = "A", b = false }, string.upper })
    note(case, string.gsub, text, pattern, "", from)
  end
  local list = { table.unpack({ 1, 2, 3 }, 1, math.random(0, 3)) }
  note("insert " .. from, table.insert, list, from, 9)
  note("remove", table.remove, list, math.random(-1, 5))
  note("move", function() return #table.move(list, math.random(-1, 3), math.random(0, 4), math.random(0, 4)) end)
  note("left", table.concat, list, pick { "", ", " }, math.random(0, 2))
  list = {}
  for i = 1, math.random(0, 20) do list[i] = math.random(30) == 1 and "x" or math.random(9) end
  note("sort", table.sort, list, pick { rawequal, function(a, b) return a // 3 > b // 3 end, math.ult })
  note("sorted", table.unpack, list, from)
end
return table.concat(lines, "\n")
"#;

#[test]
#[ignore = "needs lua5.4"]
fn patterns_and_the_table_functions_are_plain_luas() {
    let dir = TestDir::new();
    let content = &crate::support::game("cervi").content;
    let script = content.script(Kind::Bot, "trials.lua", &dir.write("trials.lua", TRIALS).path("")).unwrap();
    let sandbox =
        Sandbox::new(&script, &SandboxConfig { budget: u64::MAX / 8, ..SandboxConfig::plain(&script) })
            .unwrap();
    let ours = sandbox.run_main().unwrap().to_string().unwrap();
    let plain = Command::new("lua5.4")
        .args(["-e", "io.write(dofile 'trials.lua')"])
        .current_dir(dir.path(""))
        .output();
    let theirs = String::from_utf8(plain.unwrap().stdout).unwrap();
    assert_eq!(ours.lines().count(), theirs.lines().count());
    assert!(ours.lines().count() > 20_000);
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}
