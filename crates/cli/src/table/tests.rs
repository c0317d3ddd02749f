use super::*;

fn values(text: &str) -> Result<Vec<[f32; 2]>, String> {
    let rows =
        parse(Path::new("t.csv"), text, ["x", "goal_x"]).map_err(|error| error.to_string())?;
    Ok(rows.into_iter().map(|row| row.values).collect())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "x,goal_x\n1.5,-2\n3,4.25\n",
        "\u{feff}x,goal_x\r\n1.5,-2\r\n3,4.25",
        "x,goal_x\r1.5,-2\r3,4.25\r",
        "sep=;\nX;Goal X\n1,5;\u{2212}2\n3;4,25\n",
        "x\tgoal_x\n1,5\t-2\n3\t4,25\n",
        "\"x\",\"goal_x\"\n\"1,5\",\"-2\"\n3,\"4,25\"\n",
        "Guards, east wing\n\n#, GOAL_X , x ,note\n0, -2, 1.5\n,,,\n\n# moved, twice\n1,4.25,+3e0,\"a, b\",\n",
        "x,goal_x\n1.5,-2\nx,goal_x\n3,4.25\n",
    ] {
        assert_eq!(values(text), Ok(vec![[1.5, -2.0], [3.0, 4.25]]), "{text:?}");
    }
}

#[test]
fn a_header_alone_is_a_table_without_rows() {
    assert_eq!(values("x,goal_x\n"), Ok(Vec::new()));
}

#[test]
fn a_mistake_is_reported_with_its_place_and_cause() {
    for (text, start) in [
        ("", "t.csv: found no header row"),
        ("1,2\n", "t.csv: found no header row"),
        ("x\0,\0", "t.csv: this is not UTF-8"),
        (
            "Title\nx,goal\n",
            "t.csv:2: the header has no column `goal_x`",
        ),
        (
            "x,goal_x,X\n",
            "t.csv:1: the header has more than one column `x`",
        ),
        (
            "goal_x,x\r\n\r\n\r\n1,abc\r\n",
            "t.csv:4: column 2 (`x`): `abc` is not",
        ),
        ("x,goal_x\nNaN,1\n", "t.csv:2: column 1 (`x`): `NaN` is not"),
        (
            "x,goal_x\n#N/A,1\n",
            "t.csv:2: column 1 (`x`): `#N/A` is not",
        ),
        (
            "x,goal_x\n1\n",
            "t.csv:2: column 2 (`goal_x`): the cell is empty",
        ),
        (
            "x,goal_x\n1,5,2\n",
            "t.csv:2: the row has 3 cells, but the header has 2; decimal",
        ),
    ] {
        let error = values(text).unwrap_err();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

#[test]
fn a_mark_that_may_group_thousands_is_not_guessed() {
    assert_eq!(values("x;goal_x\n1,234;2\n"), Ok(vec![[1.234, 2.0]]));
    assert_eq!(
        values("x\tgoal_x\n1,234\t0,125\n"),
        Ok(vec![[1.234, 0.125]])
    );
    assert_eq!(
        values("x\tgoal_x\n1,234\t2\n").unwrap_err(),
        "t.csv:2: `1,234` could be 1234 or 1.234; write one of those"
    );
    assert!(
        values("x;goal_x\n1.234;2,5\n")
            .unwrap_err()
            .contains("different marks")
    );
}
