//! Grids, abstractions and their routes, against brute force on seeded maps.

use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;

use levelscope::abstraction::{
    Abstraction, Cell, Design, Grid, Layout, MapKind, Nodes, PaperMap, Pathfinder, Raster, Reduction,
    TriangleRouter, Widths, frame_size, minimal_clearance, run_lengths,
};
use levelscope::geometry::{Point, Random};
use levelscope::mesh::{Expansion, Spot};
use levelscope::meter::Meter;
use levelscope::walk::{DualGraph, Graph, Landmarks, Router};

use crate::levels::{assert_near, cases};

const AROUND: [Cell; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// Counts its cells from 1, 1, as a grid does.
struct Map {
    width: i32,
    free: Vec<bool>,
    grid: Grid,
}

impl Map {
    fn new(width: usize, free: Vec<bool>) -> Self {
        Self {
            width: width as i32,
            grid: Meter::finish(async |meter| Grid::of_cells(width, &free, meter).await),
            free,
        }
    }

    /// Boxes and specks, from open ground to a maze.
    fn seeded(random: &mut Random) -> Self {
        let (width, height) = (1 + random.below(34), 1 + random.below(34));
        let specks = random.pick(&[0.0, 0.01, 0.1, 0.35]);
        let mut free: Vec<bool> = (0..width * height).map(|_| !random.chance(specks)).collect();
        for _ in 0..random.below(8) {
            let (x, y, wide, high) =
                (random.below(width), random.below(height), 1 + random.below(3), 1 + random.below(14));
            let (wide, high) = if random.chance(0.5) { (wide, high) } else { (high, wide) };
            (y..height.min(y + high)).for_each(|row| free[row * width..][x..width.min(x + wide)].fill(false));
        }
        free[0] = true;
        Self::new(width, free)
    }

    fn is_free(&self, [x, y]: Cell) -> bool {
        (1..=self.width).contains(&x)
            && y > 0
            && self.free.get(((y - 1) * self.width + x - 1) as usize) == Some(&true)
    }

    fn cells(&self) -> Vec<Cell> {
        (0..self.free.len() as i32)
            .map(|i| [i % self.width + 1, i / self.width + 1])
            .filter(|&cell| self.is_free(cell))
            .collect()
    }

    fn fits(&self, [x, y]: Cell, agent: i32) -> bool {
        let span = || -(agent - 1) / 2..=agent / 2;
        span().all(|across| span().all(|down| self.is_free([x + across, y + down])))
    }

    fn step(&self, from: Cell, to: Cell, agent: i32) -> Option<f64> {
        let open = [to, [from[0], to[1]], [to[0], from[1]]].iter().all(|&cell| self.fits(cell, agent));
        let index =
            AROUND.iter().position(|&step| step == [to[0] - from[0], to[1] - from[1]]).filter(|_| open)?;
        Some(if index < 4 { 1.0 } else { SQRT_2 })
    }

    /// By cell number, relaxing until nothing changes.
    fn distances(&self, start: Cell, agent: i32) -> Vec<f64> {
        let number = |cell| self.grid.number(cell) as usize;
        let (mut known, mut queue) =
            (vec![f64::INFINITY; self.grid.span()], std::collections::VecDeque::new());
        if self.fits(start, agent) {
            known[number(start)] = 0.0;
            queue.push_back(start);
        }
        while let Some(from) = queue.pop_front() {
            for to in AROUND.map(|step| [from[0] + step[0], from[1] + step[1]]) {
                let distance = self.step(from, to, agent).map(|step| known[number(from)] + step);
                if let Some(distance) = distance.filter(|&distance| distance < known[number(to)] - 1e-9) {
                    known[number(to)] = distance;
                    queue.push_back(to);
                }
            }
        }
        known
    }

    fn abstraction(&self, reduction: Reduction, design: Design) -> Abstraction {
        Meter::finish(async |meter| Abstraction::new(&self.grid, reduction, design, meter).await)
    }
}

fn maps(count: u64) -> impl Iterator<Item = (Map, Random)> {
    cases(count).map(|case| Random::new(case.seed)).map(|mut random| (Map::seeded(&mut random), random))
}

fn any_design(random: &mut Random) -> Design {
    Design {
        levels: Some(random.pick(&[1, 1, 2, 3, 8])),
        line_length: Some(2 + random.below(5) as u32),
        star_radius: Some(random.pick(&[1, 2, 5, 1000])),
        single_size: Some(random.chance(0.3)),
    }
}

#[test]
fn clearance_is_what_counting_cells_gives() {
    for (map, _) in maps(60) {
        let runs = run_lengths(&map.grid);
        for cell in map.cells() {
            let run =
                |[x, y]: Cell| (1..).take_while(|i| map.is_free([cell[0] + i * x, cell[1] + i * y])).count();
            let expected = 1 + (run([1, 0]) + run([-1, 0])).min(run([0, 1]) + run([0, -1]));
            assert_eq!(usize::from(runs[map.grid.number(cell) as usize]), expected);
            let widest = (1..).take_while(|&agent| map.fits(cell, agent)).count();
            assert_eq!(usize::from(map.grid.room(map.grid.number(cell))), widest, "at {cell:?}");
        }
    }
    assert_eq!([0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 33].map(frame_size), [1, 1, 1, 3, 3, 5, 5, 9, 9, 17, 33]);
}

#[test]
fn every_method_finds_a_walkable_route_exactly_when_the_agent_has_one() {
    for (map, mut random) in maps(150) {
        let (cells, mut finder) = (map.cells(), Pathfinder::default());
        let design = any_design(&mut random);
        let all = [Reduction::None, Reduction::Clique, Reduction::Line, Reduction::Star, Reduction::Frame];
        let built = all.map(|reduction| map.abstraction(reduction, design));
        for abstraction in &built {
            let regions = Meter::finish(async |meter| abstraction.prove_regions(&map.grid, meter).await);
            assert_eq!(regions, map.grid.region_count());
        }
        for agent in [1, 1, 2, 3, 4] {
            let start = random.pick(&cells);
            let distances = map.distances(start, agent);
            for (goal, index) in (0..40).map(|i| (random.pick(&cells), i % all.len())) {
                let ends = [start, goal].map(|cell| map.grid.number(cell));
                let shortest = distances[ends[1] as usize];
                let Some(route) = finder.find(&map.grid, &built[index], ends, agent as u8) else {
                    assert!(shortest.is_infinite(), "{:?} finds no route for {agent}", all[index]);
                    continue;
                };
                assert_eq!([route.cells[0], route.cells[route.cells.len() - 1]], [start, goal]);
                let steps = route
                    .cells
                    .windows(2)
                    .map(|pair| map.step(pair[0], pair[1], agent).expect("a legal move"));
                assert_near(route.length, steps.sum(), 1e-9);
                assert!(route.length > shortest - 1e-9 && (index > 0 || route.length < shortest + 1e-9));
            }
        }
    }
}

#[test]
fn an_agent_as_wide_as_an_edge_gets_from_node_to_node() {
    for (map, mut random) in maps(60) {
        let reduction = random.pick(&[Reduction::Clique, Reduction::Line, Reduction::Star, Reduction::Frame]);
        let abstraction = map.abstraction(reduction, any_design(&mut random));
        let (Some(top), widths) = (abstraction.tiers().last(), Widths::new(&map.grid, &abstraction)) else {
            continue;
        };
        for from in (0..20).map(|_| random.below(top.span()) as u32) {
            top.neighbours(from, |to, most| {
                let width = widths.of_walk(from, to);
                let distances = map.distances(map.grid.place(top.cell(from)), width.into());
                assert!((1..=most).contains(&width) && distances[top.cell(to) as usize].is_finite());
            });
        }
    }
}

#[test]
fn each_group_has_its_methods_shape() {
    for (map, mut random) in maps(60) {
        let design = Design { levels: None, ..any_design(&mut random) };
        let groups = |reduction| {
            let abstraction = map.abstraction(reduction, design);
            let mut groups = vec![Vec::new(); abstraction.size(&map.grid)[0]];
            map.cells()
                .into_iter()
                .for_each(|cell| groups[abstraction.node_over(map.grid.number(cell), 1) as usize].push(cell));
            groups
        };
        let degree = |from: Cell| {
            AROUND.iter().filter_map(|step| map.step(from, [from[0] + step[0], from[1] + step[1]], 1)).count()
        };
        for mut clique in groups(Reduction::Clique) {
            clique.retain(|&cell| degree(cell) != 1);
            assert!(clique.iter().all(|&a| clique.iter().all(|&b| a == b || map.step(a, b, 1).is_some())));
        }
        for line in groups(Reduction::Line) {
            let steps: BTreeSet<Cell> =
                line.windows(2).map(|pair| [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]).collect();
            assert!(line.len() as u32 <= design.line_length.unwrap() && steps.len() <= 1);
            assert!(steps.iter().all(|step| AROUND[..2].contains(step)));
        }
        for star in groups(Reduction::Star) {
            let reach = |hub: &Cell| {
                star.iter().map(|cell| cell[0].abs_diff(hub[0]).max(cell[1].abs_diff(hub[1]))).max()
            };
            assert!(star.iter().map(reach).min().flatten() <= design.star_radius);
        }
    }
}

#[test]
fn frames_are_open_squares_that_never_overlap_and_leave_room_for_no_larger_one() {
    for (map, _) in maps(60) {
        let (abstraction, mut taken) =
            (map.abstraction(Reduction::Frame, Design::default()), BTreeSet::new());
        let square = |[x, y]: Cell, side: i32| (0..side * side).map(move |i| [x + i % side, y + i / side]);
        let mut last = 65;
        for frame in abstraction.frames() {
            let side = i32::from(frame.side);
            assert!(side <= last && frame_size(frame.side) == frame.side);
            let larger = (2 * side - 1).max(3);
            let fits = |&corner: &Cell| {
                square(corner, larger).all(|cell| map.is_free(cell) && !taken.contains(&cell))
            };
            assert!(side == last || !map.cells().iter().any(fits));
            assert!(
                square(map.grid.place(frame.corner), side)
                    .all(|cell| map.is_free(cell) && taken.insert(cell))
            );
            last = side;
        }
    }
}

#[test]
fn one_narrow_gap_shrinks_the_papers_frames_but_not_adaptive_ones() {
    let hall = |gap: usize| Map::new(70, (0..70 * 34).map(|i| i % 70 != 34 || i / 70 < gap).collect());
    let single = Design { single_size: Some(true), ..Design::default() };
    let largest = |gap, design| {
        hall(gap).abstraction(Reduction::Frame, design).frames().first().map(|frame| frame.side)
    };
    assert_eq!([20, 9, 3, 2].map(|gap| largest(gap, single)), [Some(17), Some(9), Some(3), None]);
    assert_eq!([20, 2].map(|gap| largest(gap, Design::default())), [Some(33); 2]);
}

#[test]
fn each_level_of_a_hierarchy_divides_open_ground_by_its_methods_factor() {
    let (map, design) = (Map::new(36, vec![true; 36 * 36]), Design { levels: Some(2), ..Design::default() });
    let counts =
        |reduction| map.abstraction(reduction, design).tiers().iter().map(Nodes::span).collect::<Vec<_>>();
    assert_eq!(
        [Reduction::Clique, Reduction::Line, Reduction::Star].map(counts),
        [[324, 81], [432, 144], [144, 16]]
    );
}

#[test]
fn a_grid_opens_the_moves_that_no_wall_touches_and_no_others() {
    for mut case in cases(120) {
        // Cells of 1 and 2 put middles on walls and corners.
        let (surfaces, cell) =
            (case.surfaces(), case.scale * [2.0, 1.0, 0.4, 0.23][case.seed as usize / 7 % 4]);
        let layout = Layout::new(&surfaces, Some(cell), None).unwrap();
        let Ok(raster) = Meter::finish(async |meter| Raster::new(&surfaces, layout, 1.0, meter).await) else {
            continue;
        };
        let (grid, mut expansion) = (&raster.grid, Expansion::default());
        for middle in (0..grid.span() as u32).filter(|&cell| !grid.has(cell)).map(|cell| raster.middle(cell))
        {
            let clear = surfaces.walk.nearest(middle.into(), 1e-4 * cell).is_none();
            assert!(
                !clear || surfaces.walk.locate(middle.into()).is_none(),
                "a blocked cell is off the floor"
            );
        }
        for from in (0..grid.span() as u32).filter(|&cell| grid.has(cell)) {
            assert!(case.is_free(case.as_drawn(raster.middle(from)), 1e-10), "a free cell is on the floor");
            let start = raster.spot(from).unwrap();
            grid.neighbours(from, |to, _| {
                assert!(
                    expansion.sees(&surfaces.walk, start, raster.spot(to).unwrap()) && grid.joins(to, from)
                );
            });
            for to in [from + 1, from + grid.columns() as u32]
                .into_iter()
                .filter(|&to| grid.has(to) && !grid.joins(from, to))
            {
                let (a, b) = (start.point, raster.middle(to));
                let near = |point: Point| point.nearest_on(a, b).distance(point) < 1e-4 * cell;
                let grazes = surfaces.walk.vertices().any(|vertex| near(surfaces.walk.point(vertex)));
                assert!(grazes || !expansion.sees(&surfaces.walk, start, raster.spot(to).unwrap()));
            }
        }
        let point = case.free_point();
        let near = raster.cell_near(case.spot(&surfaces.walk, point));
        assert!(near.is_none_or(|cell| expansion.sees(
            &surfaces.walk,
            case.spot(&surfaces.walk, point),
            raster.spot(cell).unwrap()
        )));
    }
}

#[test]
fn a_route_through_triangles_is_walkable_taut_and_never_shorter_than_the_shortest() {
    for mut case in cases(200) {
        let mesh = case.surfaces().walk;
        let (dual, graph) = (DualGraph::new(&mesh, &[], 1.0, &[]), Graph::new(&mesh, &[], 1.0, &[]).unwrap());
        let (landmarks, mut router) = (Landmarks::new(&graph), TriangleRouter::default());
        for _ in 0..20 {
            let ends = [case.any_point(), case.any_point()].map(|point| case.spot(&mesh, point));
            let shortest =
                Router::default().find(&graph, &landmarks, ends[0], ends[1]).map(|route| route.length);
            let length = router.find(&mesh, &dual, ends);
            assert_eq!(length.is_some(), shortest.is_some());
            assert!(length.is_none_or(|length| Some(length * (1.0 + 1e-9)) >= shortest));
            // Each of the two tests refuses some legs that graze a wall.
            let is_open = |leg: &[Spot]| {
                mesh.walk(leg[0], leg[1].point, drop).is_some()
                    || Expansion::default().sees(&mesh, leg[0], leg[1])
            };
            assert!(router.route.windows(2).all(is_open));
            // With no hole to go round, there is one way through the triangles.
            if mesh.rings().len() == 1 {
                assert_near(length.unwrap(), shortest.unwrap(), 1e-7 * case.scale);
            }
        }
    }
}

#[test]
fn generated_maps_are_in_one_piece_mostly_open_and_keep_their_gap() {
    for kind in MapKind::ALL {
        let paper = PaperMap { kind, side: 256, gap: None, seed: Some(4) };
        let map = Map::new(256, paper.cells().unwrap());
        assert_near(map.grid.free_count() as f64 / 65536.0, 0.82, 0.03);
        assert_eq!(map.grid.region_count(), 1);
        assert!(
            kind == MapKind::FreeForm
                || usize::from(minimal_clearance(&run_lengths(&map.grid))) >= paper.gap()
        );
        assert_ne!(PaperMap { seed: Some(5), ..paper }.cells().unwrap(), map.free);
    }
}
