//! Joins the page's files and a recording into one document.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, json};

macro_rules! modules {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules![
    "app" "bodies" "camera" "chunk" "controls" "dom" "effects" "events" "floors" "inspector"
    "keys" "labels" "level" "main" "marks" "navmesh" "palette" "paths" "player" "recording"
    "stage" "terrain" "timeline" "tree"
];

/// `recording` is JSON in which every string is base64, so no user text reaches the HTML parser. An
/// import map of data URLs lets the modules stay as they are, with no bundler.
pub(crate) fn assemble(recording: &str) -> String {
    let imports = MODULES.iter().map(|(name, source)| {
        let source = STANDARD.encode(format!("{source}//# sourceURL={name}.js"));
        let url = format!("data:text/javascript;charset=utf-8;base64,{source}");
        (format!("#{name}"), url.into())
    });
    let imports = json!({ "imports": imports.collect::<Map<_, _>>() });
    let style = concat!(
        include_str!("../page/style.css"),
        include_str!("../page/tree.css")
    );
    let head = format!("<style>{style}</style><script type=\"importmap\">{imports}</script>");
    let data = format!("<script id=\"recording\" type=\"application/json\">{recording}</script>");
    include_str!("../page/index.html")
        .replacen("<!-- style and modules -->", &head, 1)
        .replacen("<!-- recording -->", &data, 1)
}
