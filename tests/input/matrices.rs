use modelly::{Matrix, TableError, TableFormat};
use serde::Deserialize;

use crate::assert_refused;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum Station {
    Saw,
    Mill,
}

fn parse(text: &str) -> Result<Matrix, TableError> {
    TableFormat::new().parse_matrix(text)
}

#[test]
fn values_are_found_by_their_labels_in_any_order() {
    for text in [
        ",saw,mill\nSaw,0,0.25\nMill,3,4\n",
        "Routing\n\n;from/to;Mill;Saw\n;Saw;25%;0\n;Mill;4;3\n",
        ",,Saw,Mill\n,Mill,3,4\n,Saw,0,0.25\n",
    ] {
        let routing: Matrix<Station> = TableFormat::new().parse_matrix(text).unwrap();
        let rows = [Station::Saw, Station::Mill]
            .map(|from| routing[&from].values().copied().collect::<Vec<_>>());
        assert_eq!(rows, [[0.0, 0.25], [3.0, 4.0]], "{text:?}");
    }
}

#[test]
fn labels_may_be_bands_or_numbers_and_cells_may_be_missing() {
    assert_eq!(
        parse("age,0-4,5-9\n0-4,1,2\n5-9,3,4\n").unwrap()["5-9"]["0-4"],
        3.0
    );
    let sparse: Matrix<u8, u8, Option<u32>> = TableFormat::new()
        .parse_matrix(",5,10\n5,,2\n10,3\n")
        .unwrap();
    assert_eq!(
        [sparse[&5][&5], sparse[&5][&10], sparse[&10][&10]],
        [None, Some(2), None]
    );
}

#[test]
fn a_matrix_without_labels_or_with_one_twice_is_refused() {
    for (text, line, words) in [
        ("1,2\n3,4\n", None, "`read_table::<Vec<f64>>`"),
        ("X1,X2\n1.5,2\n3.5,4\n", Some(2), "expected the row's label"),
        (",a,b\na,1,2\nTotal,1,2\n", Some(3), "a sum of the others"),
        (",a,a\na,1,2\n", None, "a label of its own"),
        (",a,b\na,1,2\na,3,4\n", Some(3), "has this label too"),
        (",a,b\na,1,2\nb,3\n", Some(3), "column `b` is empty"),
    ] {
        assert_refused(parse(text), line, words);
    }
}
