use usvg::roxmltree::{Document, ParsingOptions};

use crate::InputError;
use crate::error::refuse;

const DEEPEST: usize = 200;
const MOST_NODES: u32 = 2_000_000;

/// What follows the `<` of each tag that is outside comments and character data.
pub fn tags(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            text = text.split_once('<')?.1;
            match [("!--", "-->"), ("![CDATA[", "]]>")].into_iter().find(|(open, _)| text.starts_with(open)) {
                Some((_, close)) => text = text.split_once(close)?.1,
                None if text.starts_with(['?', '!']) => {}
                None => return text.split('<').next(),
            }
        }
    })
}

/// The parser recurses, so the depth is checked first.
pub fn parse(text: &str) -> Result<Document<'_>, InputError> {
    let mut depth = 0usize;
    for tag in tags(text) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.trim_end().ends_with("/>")
            && !tag.split('>').next().is_some_and(|inside| inside.ends_with('/'))
        {
            depth += 1;
        }
        if depth > DEEPEST {
            refuse!("its elements nest more than {DEEPEST} deep, which is the limit");
        }
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| InputError::new(format!("it is not valid XML: {error}")))
}
