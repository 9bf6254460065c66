//! Compiles Lua 5.4 so that a script behaves the same in every process.

const DEFINES: [&str; 4] = [
    // A fixed string hash, so that `pairs` keeps its order.
    "-Dluai_makeseed(L)=42u",
    // A fixed pivot, so that `table.sort` settles ties the same way.
    "-Dl_randomizePivot()=~0u",
    // Strings sort by their bytes in any locale.
    "-Dstrcoll=strcmp",
    // No weak tables: a chain of weak keys takes quadratic time to collect, where no budget
    // reaches. The collector is made to look for `__mode` under a key that no script can spell.
    "-Dluai_userstateopen(L)=luaC_fix(L,obj2gco((G(L)->tmname[TM_MODE]=luaS_createlngstrobj(L,0))))",
];

fn main() {
    let flags = format!("{} {}", std::env::var("CFLAGS").unwrap_or_default(), DEFINES.join(" "));
    #[expect(unsafe_code)]
    // SAFETY: a build script has one thread. The variable is the only way to pass flags to `lua-src`.
    unsafe {
        std::env::set_var("CFLAGS", flags);
    }
    let lua = lua_src::Build::new().debug(false).opt_level("3").build(lua_src::Lua54);
    println!("cargo::rustc-link-search=native={}", lua.lib_dir().display());
    println!("cargo::rustc-link-lib=static:+whole-archive=lua5.4");
    println!("cargo::rerun-if-changed=build.rs");
}
