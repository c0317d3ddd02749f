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
    "address" "app" "bodies" "camera" "chunk" "controls" "dom" "effects" "events" "filter" "floors"
    "hints" "inspector" "keys" "labels" "level" "main" "marks" "navmesh" "palette" "paths" "player"
    "recording" "scores" "splitters" "stage" "terrain" "timeline" "tree"
];

/// `recording` is JSON in which every string is base64, so no user text reaches the HTML parser.
pub(crate) fn assemble(recording: &str) -> String {
    assemble_with(&[], "", recording)
}

/// The page with no recording, which it fetches from its server.
#[cfg(feature = "live")]
pub(crate) fn live() -> String {
    let modules = modules!["live" "live-bar" "live-breakpoints" "live-drag" "live-feed"];
    let page = assemble_with(&modules, include_str!("../page/live.css"), "null");
    // Without an icon, a browser asks the server for one, with no token.
    let policy = "default-src 'none'; connect-src 'self'; img-src data:";
    let icon = "<link rel=\"icon\" href=\"data:,\" /><title>";
    page.replacen("default-src 'none'", policy, 1)
        .replacen("<title>", icon, 1)
}

/// An import map of data URLs lets the modules stay as they are, with no bundler.
fn assemble_with(more_modules: &[(&str, &str)], more_style: &str, recording: &str) -> String {
    let imports = MODULES.iter().chain(more_modules).map(|(name, source)| {
        let source = STANDARD.encode(format!("{source}//# sourceURL={name}.js"));
        let url = format!("data:text/javascript;charset=utf-8;base64,{source}");
        (format!("#{name}"), url.into())
    });
    let imports = json!({ "imports": imports.collect::<Map<_, _>>() });
    let style = concat!(
        include_str!("../page/style.css"),
        include_str!("../page/stage.css"),
        include_str!("../page/panels.css"),
        include_str!("../page/footer.css"),
        include_str!("../page/tree.css")
    );
    let head =
        format!("<style>{style}{more_style}</style><script type=\"importmap\">{imports}</script>");
    let data = format!("<script id=\"recording\" type=\"application/json\">{recording}</script>");
    include_str!("../page/index.html")
        .replacen("<!-- style and modules -->", &head, 1)
        .replacen("<!-- recording -->", &data, 1)
}
