use levelscope::import::table;

fn read(text: &str) -> Result<Vec<[f64; 2]>, String> {
    table::read("points.csv", text.as_bytes(), ["x", "y"]).map_err(|error| error.to_string())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "x,y\n1.5,-2\n1234.25,4\n",
        "\u{feff}name,Y (m),X (m)\r\n\"a, b\",-2,1.5\r\n\r\n,,\r\nc,4,1234.25",
        "sep=;\nx;y\n1,5;-2\n1.234,25;4\n",
        "Spawn points, take 2\n\n# exported\nX\tY\n1.5\t−2\nX\tY\n1,234.25\t4\n",
        "x, y\r\"1,5\", -2\r\"1 234,25\", 4\r",
        "#,x,y\n#1,1.5,-2\n# old,9,9\n#2,1234.25,4\n",
        "# x y\n1.5 -2\n#9 9\n1234.25 4\n",
        "name,x,y\na,1.5,-2\nb,1234.25,4\nTotal,1235.75,2\n",
        "x    y\n1.5  -2e0\n1234.25 +4\n",
    ] {
        assert_eq!(read(text), Ok(vec![[1.5, -2.0], [1234.25, 4.0]]), "{text}");
    }
}

#[test]
fn an_ambiguous_or_broken_table_is_refused_with_its_cause_and_place() {
    for (text, words) in [
        ("a,b\n1,2\n", "columns named x, y"),
        ("x,y\n\n1,2\n\n3,four\n", "points.csv: line 5, column y: \"four\" is not a number"),
        ("x,y\r\n\r\n1,\r\n", "line 3, column y: a number is missing"),
        ("x,y\n1,inf\n", "not a number"),
        ("x,y\n1,5,2,5\n", "line 2 has more cells"),
        ("x;y\n1,234;5\n", "decimals or thousands"),
        ("x;y\n1,5;2.5\n", "another decimal mark"),
        ("x,y,note\n1,2,\"a\n3,4,b\n", "line 2: a quote"),
        ("x,y\n#DIV/0!,2\n", "line 2, column x"),
        ("x,y,X\n1,2,3\n", "more than one column"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}
