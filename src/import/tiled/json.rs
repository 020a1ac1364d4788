//! Turns Tiled's JSON (`.tmj`, `.tsj`, `.tj`) into the tree of the matching XML file.

use serde_json::Value;

use super::element::Element;
use crate::InputError;

pub fn parse(text: &str) -> Result<Element, InputError> {
    let root: Value = serde_json::from_str(text)
        .map_err(|error| InputError::new(format!("it is not valid JSON: {error}")))?;
    Ok(if root["object"].is_object() {
        let mut template = Element::new("template");
        template.children.extend(root.get("tileset").map(tileset));
        template.children.push(object(&root["object"]));
        template
    } else if root.get("tilesets").is_some() {
        let mut map = element("map", &root);
        map.children.extend(list(&root["tilesets"]).map(tileset));
        map.children.extend(list(&root["layers"]).map(layer));
        map
    } else {
        tileset(&root)
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::Bool(flag) => Some(u8::from(*flag).to_string()),
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::String(text) => Some(text.clone()),
        _ => None,
    }
}

/// The two formats give their plain values the same names.
fn element(tag: &str, value: &Value) -> Element {
    let mut element = Element::new(tag);
    let named =
        entries(value).filter(|(key, _)| !key.is_empty() && key.bytes().all(|c| c.is_ascii_lowercase()));
    let plain = named.filter(|(key, _)| *key != "data");
    element.attributes.extend(plain.filter_map(|(key, value)| Some((key.clone(), scalar(value)?))));
    element.children.extend(value.get("properties").map(properties));
    element
}

/// A list, or a dictionary as in class values and in files from before Tiled 1.2.
fn properties(value: &Value) -> Element {
    let listed =
        list(value).map(|entry| property(entry["name"].as_str().unwrap_or_default(), &entry["value"], entry));
    let keyed = entries(value).map(|(name, value)| property(name, value, &Value::Null));
    Element { children: listed.chain(keyed).collect(), ..Element::new("properties") }
}

fn property(name: &str, value: &Value, entry: &Value) -> Element {
    let mut property = Element::new("property");
    property.set("name", name);
    if value.is_object() {
        property.set("type", "class");
        property.children.push(properties(value));
    } else {
        property.set("type", entry["type"].as_str().unwrap_or("string"));
        property.set("value", scalar(value).unwrap_or_default());
    }
    property
}

fn tileset(value: &Value) -> Element {
    let mut tileset = element("tileset", value);
    tileset.children.extend(value.get("tileoffset").map(|offset| element("tileoffset", offset)));
    tileset.children.extend(list(&value["tiles"]).map(tile));
    // Before Tiled 1.2, tiles and their properties were two dictionaries by id.
    let (tiles, traits) = (&value["tiles"], &value["tileproperties"]);
    for (id, _) in entries(tiles).chain(entries(traits).filter(|(id, _)| tiles.get(id).is_none())) {
        let mut tile = tile(&tiles[id]);
        tile.set("id", id);
        tile.children.extend(traits.get(id).map(properties));
        tileset.children.push(tile);
    }
    tileset
}

fn tile(value: &Value) -> Element {
    let mut tile = element("tile", value);
    if let (Some(width), Some(height)) = (scalar(&value["imagewidth"]), scalar(&value["imageheight"])) {
        let attributes = vec![("width".into(), width), ("height".into(), height)];
        tile.children.push(Element { attributes, ..Element::new("image") });
    }
    tile.children.extend(value.get("objectgroup").map(layer));
    tile
}

fn layer(value: &Value) -> Element {
    let tag = match value["type"].as_str() {
        Some("tilelayer") => "layer",
        Some(tag @ ("group" | "imagelayer")) => tag,
        _ if value.get("data").is_some() => "layer",
        _ => "objectgroup",
    };
    let mut layer = element(tag, value);
    // In XML this is the old name of the class.
    layer.attributes.retain(|pair| pair.0 != "type");
    layer.children.extend(list(&value["layers"]).map(self::layer));
    layer.children.extend(list(&value["objects"]).map(object));
    if tag == "layer" {
        let mut data = Element { text: tile_data(&value["data"]), ..Element::new("data") };
        data.set("encoding", layer.get("encoding").unwrap_or("csv"));
        data.set("compression", layer.get("compression").unwrap_or_default());
        let chunk = |chunk: &Value| Element { text: tile_data(&chunk["data"]), ..element("chunk", chunk) };
        data.children.extend(list(&value["chunks"]).map(chunk));
        layer.children.push(data);
    }
    layer
}

fn tile_data(value: &Value) -> String {
    scalar(value).unwrap_or_else(|| list(value).map(|gid| format!("{gid},")).collect())
}

fn object(value: &Value) -> Element {
    let mut object = element("object", value);
    let forms = ["ellipse", "capsule", "point"].into_iter().filter(|&form| value[form] == true);
    object.children.extend(forms.map(Element::new));
    for form in ["polygon", "polyline"].into_iter().filter(|&form| value[form].is_array()) {
        let points: Vec<_> =
            list(&value[form]).map(|point| format!("{},{}", point["x"], point["y"])).collect();
        let mut shape = Element::new(form);
        shape.set("points", points.join(" "));
        object.children.push(shape);
    }
    if let Some(text) = value["text"]["text"].as_str() {
        object.children.push(Element { text: text.into(), ..Element::new("text") });
    }
    object
}
