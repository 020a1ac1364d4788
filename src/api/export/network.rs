//! Navigation graphs as JSON and GraphML.

use std::fmt::{Result, Write};

use crate::scene::Position;

/// Nodes are numbered from 0. Positions and lengths are in the level's own units.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub name: String,
    pub metres_per_unit: f64,
    /// Whether an edge leads only from its first node to its second.
    pub directed: bool,
    pub nodes: Vec<Position>,
    /// Two nodes and the length between them.
    pub edges: Vec<([u32; 2], f64)>,
    /// Further numbers, one for each node. One that is not finite is left out.
    pub node_values: Vec<(&'static str, Vec<f64>)>,
    /// Likewise, one for each edge.
    pub edge_values: Vec<(&'static str, Vec<f64>)>,
}

impl Network {
    /// In the node-link form that NetworkX and D3 read, with a node or an edge on each line.
    pub fn json(&self) -> String {
        written(|out| {
            let (name, unit) = (serde_json::Value::from(self.name.as_str()), self.metres_per_unit);
            write!(out, r#"{{"directed":{},"multigraph":false,"#, self.directed)?;
            write!(out, r#""graph":{{"name":{name},"metres_per_unit":{unit}}},"nodes":["#)?;
            for id in 0..self.nodes.len() {
                write!(out, "{}\n{{\"id\":{id}", if id > 0 { "," } else { "" })?;
                self.of_node(id).try_for_each(|(key, value)| write!(out, r#","{key}":{value}"#))?;
                out.push('}');
            }
            out.push_str("\n],\"edges\":[");
            for (id, ([from, to], _)) in self.edges.iter().enumerate() {
                write!(out, "{}\n{{\"source\":{from},\"target\":{to}", if id > 0 { "," } else { "" })?;
                self.of_edge(id).try_for_each(|(key, value)| write!(out, r#","{key}":{value}"#))?;
                out.push('}');
            }
            writeln!(out, "\n]}}")
        })
    }

    pub fn graphml(&self) -> String {
        written(|out| {
            writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
            let axes = if self.nodes.iter().any(|node| node.z.is_some()) { 3 } else { 2 };
            let on_nodes = AXES[..axes].iter().chain(self.node_values.iter().map(|values| &values.0));
            let on_edges = ["length"].iter().chain(self.edge_values.iter().map(|values| &values.0));
            let keys = [("graph", &"name"), ("graph", &"metres_per_unit")].into_iter();
            for (owner, key) in
                keys.chain(on_nodes.map(|key| ("node", key))).chain(on_edges.map(|key| ("edge", key)))
            {
                let kind = if *key == "name" { "string" } else { "double" };
                writeln!(
                    out,
                    r#"<key id="{owner}_{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>"#
                )?;
            }
            writeln!(out, r#"<graph edgedefault="{}directed">"#, if self.directed { "" } else { "un" })?;
            writeln!(out, r#"<data key="graph_name">{}</data>"#, as_xml(&self.name))?;
            writeln!(out, r#"<data key="graph_metres_per_unit">{}</data>"#, self.metres_per_unit)?;
            for id in 0..self.nodes.len() {
                write!(out, r#"<node id="{id}">"#)?;
                self.of_node(id)
                    .try_for_each(|(key, value)| write!(out, r#"<data key="node_{key}">{value}</data>"#))?;
                out.push_str("</node>\n");
            }
            for (id, ([from, to], _)) in self.edges.iter().enumerate() {
                write!(out, r#"<edge source="{from}" target="{to}">"#)?;
                self.of_edge(id)
                    .try_for_each(|(key, value)| write!(out, r#"<data key="edge_{key}">{value}</data>"#))?;
                out.push_str("</edge>\n");
            }
            writeln!(out, "</graph>\n</graphml>")
        })
    }

    fn of_node(&self, id: usize) -> impl Iterator<Item = (&'static str, f64)> {
        AXES.into_iter().zip(self.nodes[id].coordinates()).chain(values_of(&self.node_values, id))
    }

    fn of_edge(&self, id: usize) -> impl Iterator<Item = (&'static str, f64)> {
        [("length", self.edges[id].1)].into_iter().chain(values_of(&self.edge_values, id))
    }
}

const AXES: [&str; 3] = ["x", "y", "z"];

fn values_of(all: &[(&'static str, Vec<f64>)], id: usize) -> impl Iterator<Item = (&'static str, f64)> {
    all.iter().map(move |(key, values)| (*key, values[id])).filter(|(_, value)| value.is_finite())
}

fn written(write: impl FnOnce(&mut String) -> Result) -> String {
    let mut text = String::new();
    write(&mut text).expect("a string takes any write");
    text
}

/// XML has no way to write most control characters, so they are dropped.
fn as_xml(text: &str) -> String {
    let legal = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "");
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;

    #[test]
    fn both_formats_hold_every_value_and_a_name_stays_text() {
        let network = Network {
            name: "<a & \"b\">".into(),
            metres_per_unit: 0.5,
            nodes: vec![Point::new(0.0, 1.5).into(), Point::new(3.0, 5.5).into()],
            edges: vec![([0, 1], 5.0)],
            node_values: vec![("size", vec![3.0, f64::NAN])],
            ..Network::default()
        };
        let json: serde_json::Value = serde_json::from_str(&network.json()).unwrap();
        assert_eq!(json["graph"]["name"], network.name.as_str());
        assert_eq!(json["nodes"].to_string(), r#"[{"id":0,"x":0,"y":1.5,"size":3},{"id":1,"x":3,"y":5.5}]"#);
        assert_eq!(json["edges"].to_string(), r#"[{"source":0,"target":1,"length":5}]"#);
        let xml = network.graphml();
        assert!(xml.contains(r#">&lt;a &amp; "b"&gt;<"#));
        assert!(xml.contains(r#"<edge source="0" target="1"><data key="edge_length">5</data></edge>"#));
        assert_eq!(xml.matches(r#"<data key="node_size">"#).count(), 1);
    }
}
