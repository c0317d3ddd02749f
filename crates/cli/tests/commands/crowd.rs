//! `skirmish crowd`.

use serde_json::{Value, json};

use crate::folder::Folder;

const COMMAND: &str = "crowd yard.obj agents.csv --seconds 15 --trace trace.csv";
const HEADER: &str = "x,y,z,goal_x,goal_y,goal_z,radius,speed\n";
/// Two of different sizes change places, with a statue between them.
const SWAP: &str = "5,0,2,5,0,18,0.4,3.5\n5,0,18,5,0,2,0.8,2\n5,0,10,5,0,10,0.5,0\n";

fn with_agents(rows: &str) -> Folder {
    let folder = Folder::new();
    folder.write("agents.csv", format!("{HEADER}{rows}"));
    folder
}

/// The columns of each row of the trace.
fn trace(folder: &Folder, flags: &str) -> Vec<[f32; 6]> {
    folder.output(&format!("{COMMAND} {flags}"));
    let text = folder.text("trace.csv");
    let mut lines = text.lines();
    assert_eq!(lines.next(), Some("t,id,x,y,z,yaw_degrees"));
    let parse = |line: &str| {
        let mut cells = line.split(',');
        [(); 6].map(|()| cells.next().unwrap().parse().unwrap())
    };
    lines.map(parse).collect()
}

#[test]
fn walkers_pass_a_statue_and_each_other_by_either_method() {
    for method in ["orca", "high"] {
        let rows = trace(&with_agents(SWAP), &format!("--avoidance {method}"));
        let (ticks, _) = rows.as_chunks::<3>();
        assert_eq!(ticks.len(), 15 * 30 + 1);
        for [small, large, statue] in ticks {
            let apart = |a: &[f32; 6], b: &[f32; 6]| (a[2] - b[2]).hypot(a[4] - b[4]);
            assert_eq!([small[1], large[1], statue[1]], [0.0, 1.0, 2.0]);
            assert_eq!([statue[2], statue[4]], [5.0, 10.0]);
            assert!(apart(small, large) > 0.95 * 1.2 && apart(large, statue) > 0.95 * 1.3);
        }
        let [small, large, _] = ticks[ticks.len() - 1];
        assert!((small[4] - 18.0).abs() < 0.2 && (large[4] - 2.0).abs() < 0.2);
    }
}

#[test]
fn a_walk_takes_as_long_at_any_rate() {
    let folder = with_agents("5,0,2,5,0,18,0.4,2\n");
    for rate in [5_u8, 240] {
        let rows = trace(&folder, &format!("--rate {rate}"));
        assert_eq!(rows.len(), 15 * usize::from(rate) + 1);
        let [time, .., z, _] = rows[4 * usize::from(rate)];
        assert!(time == 4.0 && (z - 9.8).abs() < 0.2, "{z} at {time} s");
        let summary = folder.output(&format!("{COMMAND} --rate {rate} --json"));
        let summary: Value = serde_json::from_str(&summary).unwrap();
        let arrival = summary["last_arrival"].as_f64().unwrap();
        assert!((arrival - 8.2).abs() < 0.3, "{arrival} s at {rate} Hz");
    }
    for rate in ["0", "241", "29.97"] {
        folder.refuses(&format!("{COMMAND} --rate {rate}"), 2, "from 5 to 240");
    }
}

#[test]
fn a_walker_faces_the_way_that_it_goes() {
    for (goal, yaw) in [("5,0,1", 0.0), ("1,0,5", 90.0), ("9,0,5", -90.0)] {
        let rows = trace(&with_agents(&format!("5,0,5,{goal},0.4,3.5\n")), "");
        assert!((rows[20][5] - yaw).abs() < 0.5, "{goal}: {:?}", rows[20]);
    }
}

#[test]
fn the_trace_is_the_same_on_any_number_of_threads() {
    let row = |place: u32| {
        let (x, z) = (1 + place % 8, 1 + place / 8);
        format!("{x},0,{z},{},0,{z},0.2,2\n", 20 - x)
    };
    let folder = with_agents(&(0..144).map(row).collect::<String>());
    assert!(trace(&folder, "--threads 1") == trace(&folder, "--threads 3"));
}

#[test]
fn a_list_from_a_spreadsheet_gives_the_same_trace() {
    let folder = with_agents(SWAP);
    let clean = trace(&folder, "");
    let saved = "\u{feff}Agents for the yard;;;;;;;\r\n\
                 Speed;Radius;X;Y;Z;Goal X;Goal Y;Goal Z\r\n\
                 3,5;0,4;5;0;2;5;0;18\r\n;;;;;;;\r\n2;0,8;5;0;18;5;0;2\r\n0;0,5;5;0;10;5;0;10\r\n";
    folder.write("agents.csv", saved);
    assert!(trace(&folder, "") == clean);
}

#[test]
fn a_goal_out_of_reach_is_counted_and_its_line_named() {
    let folder = with_agents("2,0,5,8,0,5,0.4,3.5\n12,0,3,27,0,3,0.4,3.5\n");
    let [out, error] = folder.run(&format!("{COMMAND} --json"), 0);
    let summary: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(summary["arrived"], 1);
    assert_eq!(summary["unfinished"], json!({"PartialRouteEnded": 1}));
    assert!(error.contains("agents.csv:3: the goal cannot be reached"));
}

#[test]
fn a_bad_row_is_named_and_no_trace_is_written() {
    for (row, words) in [
        ("2,0,5,8,0,5,-1,3.5\n", "agents.csv:2: `radius`"),
        ("2,0,5,8,0,5,0.4,-2\n", "agents.csv:2: `speed`"),
        ("2,0,5,8,0,NaN,0.4,2\n", "goal_z"),
        ("", "no agents"),
    ] {
        let folder = with_agents(row);
        folder.refuses(COMMAND, 1, words);
        assert_eq!(folder.file_count(), 2);
    }
}
