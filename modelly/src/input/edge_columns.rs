//! Which columns of an edge list are its two ends and its weight.

use super::error::{TableError, TableResult};
use super::names::simplified;
use super::sheet::InputSheet;

/// The usual names of an edge's two ends. Each may have `node`, `id` or the like beside it.
const ENDS: &[[&str; 2]] = &[
    ["source", "target"],
    ["source", "destination"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["origin", "destination"],
    ["init", "term"],
    ["tail", "head"],
    ["u", "v"],
    ["i", "j"],
    ["1", "2"],
];

/// Columns that number the rows, and so are neither an end nor a weight.
const INDICES: &[&str] = &["edge", "edgeid", "linkid", "index", "row", "key"];

/// Columns that hold numbers, but are no weight unless the model says so.
const NOT_WEIGHTS: &[&str] = &["id", "t", "timestamp", "date", "year"];

/// The positions of the source and the target among these names, if they have usual ones.
pub(super) fn usual_ends(names: &[String]) -> Option<[usize; 2]> {
    let stem = |name: &String| {
        let name = simplified(name);
        let stem = ["node", "vertex", "name", "id"]
            .iter()
            .fold(name.clone(), |name, filler| name.replace(filler, ""));
        // A bare `1` is the name of a node, and not of a column.
        (name.parse::<u8>().is_err()).then_some(stem)
    };
    let stems: Vec<_> = names.iter().map(stem).collect();
    let only = |end: &str| {
        let mut found = (0..stems.len()).filter(|&column| stems[column].as_deref() == Some(end));
        found.next().filter(|_| found.next().is_none())
    };
    ENDS.iter()
        .find_map(|[source, target]| Some([only(source)?, only(target)?]))
}

/// What the model has said of the columns.
#[derive(Clone, Debug, Default)]
pub(super) struct EdgeColumns {
    pub ends: Option<[String; 2]>,
    pub weight: Option<String>,
}

impl EdgeColumns {
    /// The columns of the two ends, and of the weight if one is wanted.
    pub fn find(
        &self,
        sheet: &InputSheet<'_>,
        is_weighted: bool,
    ) -> TableResult<([usize; 2], Option<usize>)> {
        let is_among =
            |column: usize, names: &[&str]| names.contains(&&*simplified(sheet.name(column)));
        let weight = match &self.weight {
            Some(name) => Some(sheet.column_named(name)?),
            None => sheet.column_named("weight").ok(),
        };
        let mut others = sheet.named_columns();
        others.retain(|&column| Some(column) != weight && !is_among(column, INDICES));
        let needs_weight = is_weighted && weight.is_none();
        let ends = match (&self.ends, usual_ends(&sheet.layout.names), &others[..]) {
            (Some([source, target]), ..) => {
                [sheet.column_named(source)?, sheet.column_named(target)?]
            }
            (None, Some(ends), _) => ends,
            (None, None, &[source, target]) => [source, target],
            (None, None, &[source, target, _])
                if needs_weight
                    && !is_among(source, NOT_WEIGHTS)
                    && !is_among(source, &["time"]) =>
            {
                [source, target]
            }
            (None, None, [] | [_]) => {
                return Err(TableError::new(
                    "an edge needs two ids, with a comma, semicolon, tab or space between",
                ));
            }
            (None, None, _) => {
                return Err(doubt(
                    sheet,
                    "which two are an edge's ends",
                    ".ends(source, target)",
                ));
            }
        };
        if !needs_weight {
            return Ok((ends, weight.filter(|_| is_weighted)));
        }
        others.retain(|&column| column > ends[0].max(ends[1]) && !is_among(column, NOT_WEIGHTS));
        if others.len() > 1 {
            others.retain(|&column| sheet.has_numbers(column));
        }
        match others[..] {
            [only] => Ok((ends, Some(only))),
            _ if sheet.named_columns().len() == 2 => Err(TableError::new(
                "there is no column for the weight; read it as an `EdgeList<()>`",
            )),
            _ => Err(doubt(sheet, "which is the weight", ".weight(column)")),
        }
    }
}

fn doubt(sheet: &InputSheet<'_>, question: &str, option: &str) -> TableError {
    TableError::new(format_args!(
        "the columns are {}; say {question} with `EdgeFormat::new(){option}`",
        sheet.list_columns()
    ))
}
