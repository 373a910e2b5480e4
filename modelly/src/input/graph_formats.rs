//! Files of graphs that are a table below a preamble of their own: Matrix Market, TNTP and KONECT.
//!
//! The preamble is read here and replaced by empty lines, so that errors keep their line numbers.

use super::error::{TableError, TableResult};
use super::number::Mark;
use super::options::{Header, ReadOptions};
use super::source::Text;

/// What a file says of its graph.
#[derive(Default)]
pub(super) struct Preamble {
    /// The nodes are numbered from 1 to this, whether or not each has an edge.
    pub nodes: Option<usize>,
    pub edges: Option<usize>,
    /// Whether each edge is listed once, but leads both ways.
    pub is_symmetric: bool,
}

impl Preamble {
    /// Takes any preamble out of the text, and names the columns as the format does.
    pub fn take(text: &mut Text<'_>, options: &mut ReadOptions) -> TableResult<Self> {
        let first = text
            .text
            .trim_start()
            .lines()
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let words: Vec<_> = first.split_whitespace().collect();
        let (preamble, columns) = match words[..] {
            ["%%matrixmarket", ..] => matrix_market(text, &words)?,
            ["%", kind @ ("sym" | "asym" | "bip"), ..] => konect(text, kind)?,
            ["<number", "of", ..] => tntp(text)?,
            _ => return Ok(Self::default()),
        };
        // Each node takes memory, so a small file must not be able to ask for billions.
        if preamble
            .nodes
            .is_some_and(|nodes| nodes > (1 << 16) + 8 * text.text.len())
        {
            return Err(TableError::new(
                "the file declares far more nodes than it has edges for",
            ));
        }
        (options.header, options.comments) = (Header::Absent, Some(true));
        options.columns.get_or_insert(columns);
        options.mark = Some(Mark::Point);
        Ok(preamble)
    }
}

type PreambleAndColumns = TableResult<(Preamble, Vec<String>)>;

/// The lines that are neither empty nor comments, with their numbers from 0.
fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().map(str::trim).enumerate();
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// Empties the first lines, and leaves the others with only spaces between their cells.
fn keep_from(text: &mut Text<'_>, first: usize) {
    let rest = text
        .text
        .split_inclusive('\n')
        .take(first)
        .map(str::len)
        .sum();
    text.text = ("\n".repeat(first) + &text.text[rest..].replace(['\t', ';'], " ")).into();
}

/// The usual names, for as many columns as the first edge has.
fn columns(text: &Text<'_>) -> Vec<String> {
    let width = data_lines(&text.text)
        .next()
        .map_or(2, |(_, line)| line.split_whitespace().count());
    let names = ["source", "target", "weight", "timestamp"].into_iter();
    names.take(width.max(2)).map(str::to_owned).collect()
}

const BIPARTITE: &str = "the rows and the columns are different sets of nodes, but a network has one \
                         type of agent; read the file with `read_table`";

fn matrix_market(text: &mut Text<'_>, banner: &[&str]) -> PreambleAndColumns {
    if let Some(kind) = ["array", "complex", "skew-symmetric", "hermitian"]
        .iter()
        .find(|kind| banner.contains(kind))
    {
        return Err(TableError::new(format_args!(
            "a Matrix Market file of kind `{kind}` is no list of edges"
        ))
        .on_line(1));
    }
    let (line, sizes) = data_lines(&text.text).next().unwrap_or_default();
    let sizes: Vec<_> = sizes
        .split_whitespace()
        .map(|size| size.parse().ok())
        .collect();
    let [Some(nodes), Some(others), Some(edges)] = sizes[..] else {
        return Err(
            TableError::new("expected the numbers of rows, columns and entries").on_line(line + 1),
        );
    };
    if nodes != others {
        return Err(TableError::new(BIPARTITE).on_line(line + 1));
    }
    keep_from(text, line + 1);
    let preamble = Preamble {
        nodes: Some(nodes),
        edges: Some(edges),
        is_symmetric: banner.contains(&"symmetric"),
    };
    Ok((preamble, columns(text)))
}

fn konect(text: &mut Text<'_>, kind: &str) -> PreambleAndColumns {
    if kind == "bip" {
        return Err(TableError::new(BIPARTITE).on_line(1));
    }
    keep_from(text, 0);
    let is_symmetric = kind == "sym";
    Ok((
        Preamble {
            is_symmetric,
            ..Preamble::default()
        },
        columns(text),
    ))
}

fn tntp(text: &mut Text<'_>) -> PreambleAndColumns {
    let number = |tag: &str| {
        let mut tags = data_lines(&text.text).take_while(|(_, line)| line.starts_with('<'));
        tags.find_map(|(_, line)| line.strip_prefix(tag)?.trim().parse().ok())
    };
    let preamble = Preamble {
        nodes: number("<NUMBER OF NODES>"),
        edges: number("<NUMBER OF LINKS>"),
        is_symmetric: false,
    };
    let above = data_lines(&text.text).take_while(|(_, line)| line.starts_with(['<', '~']));
    let header = above
        .filter_map(|(number, line)| Some((number, line.strip_prefix('~')?)))
        .last();
    let (line, header) = header
        .ok_or_else(|| TableError::new("a TNTP network needs a header that starts with `~`"))?;
    // Where tabs part the names, a name may have spaces in it.
    let names = header
        .split(if header.contains('\t') {
            ['\t', ';']
        } else {
            [' ', ';']
        })
        .map(str::trim);
    let names = names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect();
    keep_from(text, line + 1);
    Ok((preamble, names))
}
