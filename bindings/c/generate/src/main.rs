//! `cargo run -p gridswarm-generate [HEADER CSHARP]` writes the C header and the C# declarations,
//! by default over those in the repository.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut given = env::args_os().skip(1).map(PathBuf::from);
    let [header, csharp] = ["include/gridswarm.h", "../csharp/Gridswarm/Native.g.cs"]
        .map(|usual| given.next().unwrap_or_else(|| library.join(usual)));

    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file(library.join("cbindgen.toml"))?)
        .with_src(library.join("src/lib.rs"))
        .generate()?
        .write_to_file(header);

    let sources = fs::read_dir(library.join("src"))?.map(|entry| Ok(entry?.path()));
    let mut sources = sources.collect::<std::io::Result<Vec<_>>>()?;
    sources.sort();
    (sources.iter().fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file))
        .csharp_dll_name("gridswarm_c")
        .csharp_namespace("Gridswarm.Interop")
        .csharp_class_name("Native")
        .csharp_use_function_pointer(false)
        .always_included_types(["GsAim", "GsFormation", "GsGoalKind"])
        .csharp_generate_const_filter(|name| name.starts_with("GS_"))
        .generate_csharp_file(csharp)
}
