use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

/// Lowest first, as in docs/architecture.md.
const LAYERS: [&[&str]; 7] = [
    &["geometry"],
    &["scene", "import"],
    &["mesh"],
    &["sight", "walk", "field"],
    &["explore", "balance", "stealth", "trails", "abstraction"],
    &["api"],
    &["web", "render", "cli"],
];

fn files_under(path: &Path) -> Vec<PathBuf> {
    match read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[test]
fn imports_point_only_down_the_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    for folder in read_dir(source).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let own = folder.file_name().unwrap().to_str().unwrap();
        let own_layer = layer(own).expect("every folder has a layer");
        for file in files_under(&folder) {
            for path in read_to_string(&file).unwrap().split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                let allowed = layer(used) < Some(own_layer)
                    || used == own
                    || [("import", "scene"), ("web", "render")].contains(&(own, used));
                assert!(allowed, "{} uses {used}", file.display());
            }
        }
    }
}
