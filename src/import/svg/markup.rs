//! Prepares the text for usvg, and gathers what usvg drops: titles, labels and hidden parts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use usvg::roxmltree::{Document, Node, NodeId};

use super::names;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::import::MOST_BYTES;

/// Both count each copy that a `use` makes.
const MOST_ELEMENTS: usize = 500_000;
const DEEPEST: usize = 200;
const SHAPES: [&str; 7] = ["path", "rect", "circle", "ellipse", "line", "polyline", "polygon"];
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

#[derive(Default)]
pub struct Label {
    pub name: Option<String>,
    pub titled: bool,
    /// An Inkscape layer, as opposed to a plain group.
    pub is_layer: bool,
}

#[derive(Default)]
pub struct Markup {
    /// Every group and shape in it has an id of its own, and one unit is one unit of the viewBox.
    pub text: String,
    /// The viewBox's corner, which usvg moves to 0, 0.
    pub origin: Point,
    pub labels: HashMap<String, Label>,
    /// The ids of the shapes that would be drawn if nothing were hidden.
    pub shapes: Vec<String>,
    pub texts: usize,
    pub clips: usize,
    pub masks: usize,
    pub images: usize,
}

type Ids<'a> = HashMap<&'a str, Node<'a, 'a>>;

pub fn prepare(document: &Document) -> Result<Markup, InputError> {
    let (root, text) = (document.root_element(), document.input_text());
    let mut ids = Ids::new();
    for node in root.descendants() {
        if let Some(id) = node.attribute("id") {
            ids.entry(id).or_insert(node);
        }
    }
    weigh(root, &ids, 0, &mut HashMap::new())?;

    let mut markup = Markup::default();
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    if let Some(origin) = root.attribute("viewBox").and_then(corner) {
        markup.origin = origin;
        let sizes = ["width", "height"].into_iter().filter_map(|name| root.attribute_node(name));
        edits.extend(sizes.map(|size| (size.range(), String::new())));
    }
    let mut templates = HashSet::new();
    let mut pending: Vec<Node> = root.children().rev().collect();
    let mut serial = 0;
    while let Some(node) = pending.pop() {
        let (tag, id) = (node.tag_name().name(), node.attribute_node("id"));
        let raw_id = id.and_then(|id| text.get(id.range())).unwrap_or_default();
        // Effects give no geometry, and can refer to each other without bound, so usvg sees none.
        let replacement = match tag {
            "clipPath" | "mask" | "marker" | "text" | "flowRoot" => Some(String::new()),
            "filter" => Some(format!("<filter {raw_id}><feOffset/></filter>")),
            "pattern" if !holds_only_images(node, &ids) => {
                Some(format!("<linearGradient {raw_id}><stop stop-color='gray'/></linearGradient>"))
            }
            _ => None,
        };
        markup.texts += usize::from(matches!(tag, "text" | "flowRoot"));
        markup.clips += usize::from(tag == "clipPath");
        markup.masks += usize::from(tag == "mask");
        markup.images += usize::from(tag == "image");
        // What an entity expands to has its text in the DTD, where it cannot be edited.
        if !node.is_element() || node.range().start < root.range().start {
            continue;
        }
        if let Some(replacement) = replacement {
            edits.push((node.range(), replacement));
            continue;
        }
        pending.extend(node.children().rev());
        let is_template = matches!(tag, "defs" | "symbol" | "pattern")
            || node.parent().is_some_and(|parent| templates.contains(&parent.id()));
        if is_template {
            templates.insert(node.id());
        } else if SHAPES.contains(&tag) || matches!(tag, "g" | "use" | "a") {
            let own = id.map(|id| id.value()).filter(|id| !id.is_empty() && ids.get(id) == Some(&node));
            let key = own.map(String::from).unwrap_or_else(|| {
                let fresh = loop {
                    serial += 1;
                    let fresh = format!("levelscope{serial}");
                    if !ids.contains_key(fresh.as_str()) {
                        break fresh;
                    }
                };
                let start = node.range().start;
                let end = start + text[start..].find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or_default();
                edits.push((id.map_or(end..end, |id| id.range()), format!(" id='{fresh}'")));
                fresh
            });
            markup.shapes.extend(SHAPES.contains(&tag).then(|| key.clone()));
            let (own, copied) = (label(node), target(node, &ids).map(label).unwrap_or_default());
            let (name, titled) = (own.name.or(copied.name), own.titled || copied.titled);
            markup.labels.insert(key, Label { name, titled, ..own });
        }
    }

    edits.sort_by_key(|edit| edit.0.start);
    let mut done = 0;
    for (range, replacement) in edits {
        if let Some(kept) = text.get(done..range.start) {
            markup.text.extend([kept, &replacement]);
            done = range.end;
        }
    }
    markup.text.push_str(&text[done..]);
    Ok(markup)
}

/// Parsed as `f32`, so that it cancels usvg's shift exactly.
fn corner(view_box: &str) -> Option<Point> {
    let words = view_box.split([' ', ',', '\t', '\r', '\n']).filter(|word| !word.is_empty());
    match words.map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>()?[..] {
        [x, y, width, height] if width > 0.0 && height > 0.0 => Some(Point::new(x.into(), y.into())),
        _ => None,
    }
}

fn label(node: Node) -> Label {
    let title = node.children().find(|child| child.tag_name().name() == "title");
    let given = [
        node.attribute((INKSCAPE, "label")),
        node.attribute("data-name"),
        title.and_then(|title| title.text()),
        node.attribute("id"),
    ];
    Label {
        name: given.into_iter().flatten().find_map(names::meaningful),
        // Some editors name their layers by a title.
        titled: title.is_some() && node.tag_name().name() != "g",
        is_layer: node.attribute((INKSCAPE, "groupmode")) == Some("layer"),
    }
}

fn target<'a>(node: Node, ids: &Ids<'a>) -> Option<Node<'a, 'a>> {
    targets(node, ids).next()
}

/// An element may have both `href` and `xlink:href`.
fn targets<'a>(node: Node, ids: &Ids<'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let links =
        node.attributes().filter(move |link| link.name() == "href" && node.tag_name().name() == "use");
    links.filter_map(|link| ids.get(link.value().trim().strip_prefix('#')?).copied())
}

/// This is how Figma writes a picture.
fn holds_only_images(pattern: Node, ids: &Ids) -> bool {
    let is_image = |child| target(child, ids).unwrap_or(child).tag_name().name() == "image";
    pattern.first_element_child().is_some() && pattern.children().filter(Node::is_element).all(is_image)
}

/// How many elements and bytes a node becomes once every `use` is expanded. Takes linear time.
fn weigh(
    node: Node,
    ids: &Ids,
    depth: usize,
    known: &mut HashMap<NodeId, (usize, usize, usize)>,
) -> Result<(usize, usize, usize), InputError> {
    let weight = known.get(&node.id()).copied();
    if depth + weight.map_or(0, |(.., height)| height) > DEEPEST {
        refuse!("its <use> copies refer to themselves, or nest more than {DEEPEST} deep, which is the limit");
    }
    if let Some(weight) = weight {
        return Ok(weight);
    }
    let (mut elements, mut height) = (1, 0);
    let mut bytes: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
    let mut add = |inner: Node| {
        let weight = weigh(inner, ids, depth + 1, known)?;
        (elements, bytes, height) = (elements + weight.0, bytes + weight.1, height.max(weight.2 + 1));
        if elements > MOST_ELEMENTS || bytes > MOST_BYTES {
            refuse!(
                "with its <use> copies it has over {MOST_ELEMENTS} elements or {} MB, which is the limit. \
                 Simplify or split it",
                MOST_BYTES >> 20
            );
        }
        Ok(())
    };
    node.children().filter(Node::is_element).try_for_each(&mut add)?;
    targets(node, ids).try_for_each(add)?;
    known.insert(node.id(), (elements, bytes, height));
    Ok((elements, bytes, height))
}
