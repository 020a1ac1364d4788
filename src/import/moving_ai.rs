//! The grid maps of Sturtevant's Moving AI benchmarks. One unit is one cell, with y down.

use super::drawing::Drawing;
use super::mask::Mask;
use super::role_grid::{Patch, RoleGrid};
use crate::InputError;
use crate::error::refuse;
use crate::scene::Role;

/// As the format defines them: swamp can be entered from ground, and water cannot.
const TERRAINS: [(&str, &[u8], Role); 5] = [
    ("Ground", b".G", Role::Floor),
    ("Swamp", b"S", Role::Floor),
    ("Water", b"W", Role::StopsWalking),
    ("Trees", b"T", Role::Solid),
    ("Out of bounds", b"@O", Role::Solid),
];

pub fn read(text: &str, drawing: &mut Drawing) -> Result<(), InputError> {
    let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let (mut width, mut height) = (None, None);
    for (line, _) in lines.by_ref().take_while(|(line, _)| !line.eq_ignore_ascii_case("map")) {
        match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["width", value] => width = value.parse::<u64>().ok(),
            ["height", value] => height = value.parse::<u64>().ok(),
            _ => {}
        }
    }
    let (Some(width), Some(height)) = (width, height) else {
        refuse!("its header must give a whole width and height")
    };
    Mask::check_size(width, height)?;

    let (mut rows, mut counts) = (Vec::new(), [0; 256]);
    for (line, number) in lines {
        let known = |c: char| {
            c.is_ascii() && TERRAINS.iter().any(|terrain| terrain.1.contains(&(c.to_ascii_uppercase() as u8)))
        };
        if let Some(column) = line.find(|c| !known(c)) {
            refuse!("line {number}, column {}: this is no terrain. Use . G S W T @ or O", column + 1);
        } else if line.len() as u64 != width {
            refuse!("line {number} has {} cells, but the header says {width}", line.len());
        }
        line.bytes().for_each(|cell| counts[usize::from(cell.to_ascii_uppercase())] += 1);
        rows.push(line.as_bytes());
    }
    if rows.len() as u64 != height {
        refuse!("it has {} rows, but the header says {height}. Is the file cut short?", rows.len());
    }

    let mut terrains = [(Role::Ignore, ""); 256];
    for (name, letters, suggested) in TERRAINS {
        let count = letters.iter().map(|&letter| counts[usize::from(letter)]).sum();
        if count > 0 {
            let role = drawing.layer(name, suggested, count).unwrap_or(suggested);
            letters.iter().for_each(|&letter| terrains[usize::from(letter)] = (role, name));
        }
    }
    drawing.scene.settings.y_down = true;
    let mut grid = RoleGrid::new(width, height)?;
    for (y, row) in rows.iter().enumerate() {
        for (x, letter) in row.iter().enumerate() {
            let (role, name) = terrains[usize::from(letter.to_ascii_uppercase())];
            grid.paint(Patch::cell(x, y), role, name)?;
        }
    }
    grid.draw(drawing, false, |ring| ring)
}
