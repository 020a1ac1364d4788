//! The tree of a TMX file, which Tiled's XML and its JSON both become.

use std::fmt;
use std::str::FromStr;

use usvg::roxmltree::Node;

use crate::InputError;
use crate::error::refuse;
use crate::import::{excerpt, xml};

/// Groups and class properties nest, and the `tiled` crate recurses into them with large frames.
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.into(), ..Self::default() }
    }

    pub fn from_xml(text: &str) -> Result<Self, InputError> {
        Self::from_node(xml::parse(text)?.root_element(), 0)
    }

    fn from_node(node: Node, depth: usize) -> Result<Self, InputError> {
        if depth > DEEPEST {
            refuse!("its elements nest more than {DEEPEST} deep, which is the limit");
        }
        let children = node.children().filter(Node::is_element);
        Ok(Self {
            tag: node.tag_name().name().into(),
            attributes: node.attributes().map(|pair| (pair.name().into(), pair.value().into())).collect(),
            children: children.map(|child| Self::from_node(child, depth + 1)).collect::<Result<_, _>>()?,
            text: node.children().filter(Node::is_text).filter_map(|part| part.text()).collect(),
        })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub fn whole_number<T: FromStr>(&self, name: &str) -> Result<T, InputError> {
        let Some(text) = self.get(name) else { refuse!("the {} has no {name}", self.tag) };
        let Ok(number) = text.trim().parse() else {
            refuse!("the {}'s {name}, {}, is not a whole number in range", self.tag, excerpt(text))
        };
        Ok(number)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.attributes.retain(|pair| pair.0 != name);
        self.attributes.push((name.into(), value.to_string()));
    }

    pub fn all(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// As XML.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in &self.attributes {
            write!(f, " {name}=\"{}\"", escaped(value))?;
        }
        // The `tiled` crate takes the end tag of an outside tileset for that of the map.
        if self.children.is_empty() && self.text.trim().is_empty() {
            return write!(f, "/>");
        }
        write!(f, ">{}", escaped(self.text.trim()))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "</{}>", self.tag)
    }
}
