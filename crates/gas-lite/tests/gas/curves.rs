use crate::scene::*;
use skirmish_gas_lite::*;

fn table(text: &str) -> Result<CurveTable, CurveError> {
    CurveTable::parse(text, Interpolation::Linear)
}

#[test]
fn case_05_curves_interpolate_and_hold_flat() {
    let text = "---,1,5,10\nDamage,10,30,80";
    let at = |interpolation, level| {
        CurveTable::parse(text, interpolation)
            .unwrap()
            .curve("Damage")
            .unwrap()
            .at(level)
    };
    assert_eq!(
        [0.0, 3.0, 7.0, 12.0].map(|level| at(Interpolation::Linear, level)),
        [10.0, 20.0, 50.0, 80.0]
    );
    assert_eq!(at(Interpolation::Constant, 7.0), 30.0);
    // Halfway, a Hermite cubic is the mean plus an eighth of the width times the slopes' difference.
    assert!((at(Interpolation::Cubic, 3.0) - (20.0 - 0.5 * 70.0 / 9.0)).abs() < 1e-4);

    let mut scene = Scene::new(&format!(
        r#"attributes: [(name: "X")], curve_tables: [(csv: {text:?})],
        effects: [(name: "E", modifiers: [(attribute: "X", magnitude: Scaled(1.5, "Damage"))])]"#
    ));
    scene
        .system
        .apply_to_self(ME, scene.spec(ME, "E").effect, 7.0)
        .unwrap();
    assert_eq!(scene.value("X"), 75.0);
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let clean = table("Name,1,5\nFire,1.5,1250\n").unwrap();
    for text in [
        "\u{feff}Name;1;5\r\nFire;1,5;1250\r\n",
        "\"Name\",\"1\",\"5\"\n\"Fire\",\"1,5\",\"1250\"",
        "Damage by level,,\n,,\n\nName,1,5\n\n,,\nFire, 1.5 ,1250,\n",
        "Damage, by level\nName\t1\t5\rFire\t1.5\t1.25e3",
        "sep=;\n;Name;1;5\n;Fire;1,50;1250,000",
        ",1,5\nFire,1.5,1250",
        "Name;1;5\nFire;1,5;1.250",
        "Name;1;5\nFire;1,5;1\u{a0}250,0",
        "Name,1,5\nFire,1.5,\"1,250\"",
    ] {
        assert_eq!(table(text).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "no header"),
        ("Name,1,5", 1, "no curve"),
        ("Name,5,1\nA,1,2", 1, "must rise"),
        ("Name,Easy,Hard\nA,1,2\nB,3,4", 1, "`Hard` is not a number"),
        ("Name,1,5\n\n\nA,1", 4, "1 values for 2 levels"),
        ("Name,1,5\r\nA,1,2\r\nA,1,2", 3, "twice"),
        ("Name,1,5\nA,,2", 2, "empty cell"),
        ("Name,1,5\nA,NaN,2", 2, "finite"),
        ("Name;1;5\nA;1,500;2", 2, "ambiguous"),
        ("Name;1;5\nA;1.500;2", 2, "ambiguous"),
        ("Name;1;5\nA;1,5;1.25", 2, "decimal commas"),
        ("Name,1,5\nA,1 5,2", 2, "not a plain"),
        (",1,5\n,10,30", 2, "no name"),
    ] {
        let error = table(text).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn a_table_with_no_header_is_told_to_get_one() {
    for text in [
        "Slash,9,14",
        "Slash,14,9\nSmash,1,2",
        "Slash,9,14\nSmash,1,2",
    ] {
        let definitions = format!(
            r#"(attributes: [(name: "X")], curve_tables: [(csv: {text:?})],
            sets: [(name: "S", attributes: {{"X": Curve("Slash")}})])"#
        );
        let error = Library::<u32>::new(&ron::from_str(&definitions).unwrap()).unwrap_err();
        let message = error.to_string();
        assert_eq!(error.mistakes.len(), 1, "{message}");
        assert!(
            message.contains("`Slash`") && message.contains("`Level,1,5,10`"),
            "{message}"
        );
    }
}
