use levelscope::api::{
    Brief, Engine, ExportFormat, ExportRequest, Request, Response, SampledRoadmapResponse,
};
use levelscope::geometry::Point;
use levelscope::meter::{Meter, finish};
use levelscope::scene::{Level, Scene, Simulation, Trails};
use levelscope::trails::roadmap::EdgeKind;
use levelscope::trails::{Environment, EnvironmentKind, EnvironmentTrail, Ground};
use serde_json::{Value, json};

use crate::asking::{answers, assert_refused, engine, request};
use crate::levels::{assert_near, cases, link, p, room};
use crate::trails::{customs_house, recorded};

const KINDS: [&str; 9] =
    ["prm", "loop-free", "greedy-prm", "rrt", "greedy-rrt", "rrt-connect", "grid", "quadtree", "voronoi"];

fn asked(scene: &Scene, method: Value, more: Value) -> Request {
    let brief = json!({"markers": scene.markers, "settings": scene.settings});
    let trails = scene.trails.clone().unwrap_or_default();
    request(
        "sampled-roadmap",
        &[json!({"brief": brief, "trails": trails, "method": method, "graph": true}), more],
    )
}

fn plan_on(engine: &Engine, scene: &Scene, method: Value, more: Value) -> SampledRoadmapResponse {
    let Response::SampledRoadmap(found) = engine.run(&asked(scene, method, more)).unwrap() else { panic!() };
    *found
}

fn plan(scene: &Scene, method: Value) -> SampledRoadmapResponse {
    plan_on(&Engine::new(&scene.level, &scene.settings).unwrap(), scene, method, json!({}))
}

fn between(level: Level, from: Point, to: Point, trails: Trails) -> Scene {
    Scene {
        level,
        trails: Some(Trails { ends: Some([from.into(), to.into()]), ..trails }),
        ..Scene::default()
    }
}

fn methods() -> Vec<Value> {
    let ways = [
        "random",
        "grid",
        "halton",
        "gaussian",
        "bridge",
        "visibility",
        "raw-trails",
        "merged-trails",
        "trail-bias",
    ];
    let mut methods: Vec<_> = KINDS.map(|kind| json!({"kind": kind})).into();
    methods.extend(ways.map(|way| json!({"mix": {way: 1}})));
    let all: serde_json::Map<_, _> = ways.iter().map(|&way| (way.into(), 1.into())).collect();
    methods.extend(["loop-free", "greedy-prm"].map(|kind| json!({"kind": kind, "mix": all})));
    methods.extend(["halton", "trail-bias"].map(|way| json!({"kind": "rrt-connect", "mix": {way: 1}})));
    methods.extend(
        ["random", "clusters", "mixed"].map(|seeding| json!({"kind": "voronoi", "seeding": seeding})),
    );
    methods
}

#[test]
fn no_edge_of_any_roadmap_crosses_a_wall_and_no_route_beats_the_shortest() {
    let mut routes = 0;
    for mut case in cases(28) {
        // Half of these steps go through walls, and many points are in line with corners.
        let points: Vec<Point> = (0..32).map(|_| case.any_point()).collect();
        let rows = points
            .iter()
            .map(|&point| case.moved(point))
            .zip(0..)
            .map(|(at, t)| format!("1,{t},{:?},{:?}\n", at.x, at.y));
        let simulation = Some(Simulation { walkers: 2, seed: 1 });
        let trails = Trails { simulation, ..recorded(&format!("id,t,x,y\n{}", rows.collect::<String>())) };
        let scene = between(case.level(), case.moved(points[0]), case.moved(points[1]), trails);
        let (engine, shortest) = (engine(&scene.level), case.distances(&points[..2], &[])[0][1]);
        for mut method in methods() {
            let figures = json!({"nodes": 100, "neighbour_radius": 2.0 * case.scale, "segments": 16, "seed": case.seed});
            method.as_object_mut().unwrap().extend(figures.as_object().unwrap().clone());
            let found = plan_on(&engine, &scene, method.clone(), json!({"routes": true, "remember": true}));
            let net = found.graph.unwrap();
            let edges = net.edges.iter().map(|edge| edge.ends.map(|end| net.spot(end).point));
            let legs = found.routes.iter().flatten().flatten().flat_map(|route| route.windows(2));
            for [a, b] in edges
                .chain(legs.map(|leg| [leg[0].point, leg[1].point]))
                .map(|ends| ends.map(|end| case.as_drawn(end)))
            {
                assert!(case.in_sight(a, b), "{method}: {a} to {b}");
            }
            // A route that slipped through a thin wall by way of a node on it would be too short.
            assert!(found.lengths[0].is_none_or(|length| length / case.scale >= shortest - 1e-5), "{method}");
            routes += usize::from(found.lengths[0].is_some());
        }
    }
    assert!(routes > 300, "{routes}");
}

#[test]
fn a_roadmap_with_loops_has_every_clear_edge_and_its_route_is_the_shortest_on_it() {
    for mut case in cases(20) {
        let ends = [case.free_point(), case.free_point()];
        let scene = between(case.level(), case.moved(ends[0]), case.moved(ends[1]), Trails::default());
        let method = |kind| json!({"kind": kind, "nodes": 90, "neighbour_radius": 2.0 * case.scale});
        let (found, forest) = (plan(&scene, method("prm")), plan(&scene, method("loop-free")));
        let spots = &found.graph.as_ref().unwrap().spots;
        let points: Vec<Point> = spots.iter().map(|spot| case.as_drawn(spot.point)).chain(ends).collect();
        let length =
            |a: Point, b: Point| Some(a.distance(b)).filter(|&d| d <= 2.0 && case.is_clear(a, b, 1e-9));
        let mut all: Vec<Vec<f64>> = points
            .iter()
            .map(|&a| points.iter().map(|&b| length(a, b).unwrap_or(f64::INFINITY)).collect())
            .collect();
        assert_eq!(
            found.edges,
            (0..90).map(|i| all[i][..i].iter().filter(|d| d.is_finite()).count()).sum::<usize>()
        );
        for (by, from, to) in (0..90).flat_map(|by| (0..92 * 92).map(move |i| (by, i / 92, i % 92))) {
            all[from][to] = all[from][to].min(all[from][by] + all[by][to]);
        }
        assert_near(found.lengths[0].map_or(1e9, |length| length / case.scale), all[90][91].min(1e9), 1e-6);
        assert_eq!((forest.components, forest.edges), (found.components, 90 - found.components));
    }
}

#[test]
fn the_quick_collision_check_agrees_with_brute_force() {
    for mut case in cases(60) {
        let (surfaces, meter) = (case.surfaces(), Meter::default());
        let ground = Ground::new(&surfaces, 1.0, &meter);
        for _ in 0..100 {
            let [a, b] = [case.any_point(), case.any_point()];
            let clear = ground.clear(case.spot(ground.mesh, a), case.spot(ground.mesh, b));
            assert!(if clear { case.in_sight(a, b) } else { !case.is_clear(a, b, 1e-7) }, "{a} to {b}");
        }
    }
}

#[test]
fn merging_breaks_no_trail_however_coarse_it_is() {
    for mut case in cases(30) {
        let ends = [case.free_point(), case.free_point()].map(|end| case.moved(end));
        let trails = Trails { drawn: vec![ends.map(Into::into).into()], ..Trails::default() };
        let scene = between(case.level(), ends[0], ends[1], trails);
        for merge in [0.3, 2.0, 20.0] {
            let method = json!({"mix": {"merged-trails": 1}, "merge": merge * case.scale, "neighbour_radius": 1e-6 * case.scale});
            let found = plan(&scene, method);
            assert!(found.shortest[0].is_none() || found.components == 1 && found.edges == found.trail_edges);
        }
    }
}

#[test]
fn a_trail_through_a_new_wall_is_left_out_and_raw_edges_take_no_check() {
    let trails = recorded("id,t,x,y\n1,0,1,1\n1,1,3,1\n1,2,7,1\n1,3,9,1\n");
    let scene = between(room(&[[4.0, 0.0, 6.0, 10.0]]), p(1.0, 1.0), p(9.0, 1.0), trails);
    let method = json!({"mix": {"raw-trails": 1}, "neighbour_radius": 0.5});
    let found = plan_on(&engine(&scene.level), &scene, method, json!({"pairs": []}));
    assert_eq!((found.nodes, found.trail_edges, found.left_out, found.checks), (4, 2, 1, 0.0));
}

#[test]
fn every_kind_takes_stairs_and_respects_a_one_way_link() {
    let mut house = customs_house();
    let upstairs = levelscope::scene::Place { floor: 1, ..p(8.5, 27.5).into() };
    house.trails = Some(Trails { ends: Some([p(57.0, 23.0).into(), upstairs]), ..Trails::default() });
    let split =
        Level { links: vec![link(p(3.0, 5.0), p(7.0, 5.0), 1.0, true)], ..room(&[[4.0, 0.0, 6.0, 10.0]]) };
    for kind in KINDS {
        let found = plan(&house, json!({"kind": kind, "nodes": 8000, "neighbour_radius": 2}));
        assert!(found.lengths[0].unwrap() >= found.shortest[0].unwrap() - 1e-9, "{kind}");
        let [there, back] = [[1.0, 9.0], [9.0, 1.0]].map(|[from, to]| {
            plan(
                &between(split.clone(), p(from, 5.0), p(to, 5.0), Trails::default()),
                json!({"kind": kind, "nodes": 400}),
            )
        });
        assert!(there.lengths[0].unwrap() >= 9.0 - 1e-9 && back.lengths[0].is_none(), "{kind}");
    }
}

#[test]
fn segments_are_built_on_demand_and_replanned_round_a_wall() {
    let grid = json!({"kind": "grid", "segments": 25});
    let open = plan(&between(room(&[]), p(1.0, 1.0), p(9.0, 1.0), Trails::default()), grid.clone())
        .segments
        .unwrap();
    assert_eq!((open.count, open.built, open.replans), (25, 5, 0));
    // The wall runs down the middle of a column of segments, and so blocks none of their gateways.
    let walled =
        plan(&between(room(&[[4.9, 0.0, 5.1, 8.5]]), p(1.0, 1.0), p(9.0, 1.0), Trails::default()), grid);
    assert!(
        walled.segments.unwrap().replans >= 4
            && walled.lengths[0].unwrap() < 1.4 * walled.shortest[0].unwrap()
    );
    let corner = between(room(&[[0.3, 0.3, 0.6, 0.6]]), p(1.0, 1.0), p(9.0, 1.0), Trails::default());
    assert_eq!(plan(&corner, json!({"kind": "quadtree", "segments": 64})).segments.unwrap().count, 10);
}

/// The browser's tests expect the same figures of wasm.
#[test]
fn a_seed_gives_one_roadmap_however_the_job_is_sliced() {
    let environment = Environment { kind: EnvironmentKind::Dense, size: 256, trail: EnvironmentTrail::Half };
    let scene = finish(environment.scene(&Meter::default())).unwrap();
    let engine = engine(&scene.level);
    let figures = |method: &Value| {
        let Some(Response::SampledRoadmap(found)) =
            answers(&engine, &asked(&scene, method.clone(), json!({}))).pop()
        else {
            panic!()
        };
        json!([found.nodes, found.edges, found.checks as u64, found.lengths[0]])
    };
    let known: Vec<[Value; 2]> = serde_json::from_str(include_str!("../scenes/roadmaps.json")).unwrap();
    known.iter().for_each(|[method, expected]| assert_eq!(figures(method), *expected, "{method}"));
    assert_ne!(figures(&json!({"seed": 1})), figures(&json!({"seed": 2})));
}

#[test]
fn the_study_finds_that_only_a_full_trail_spans_a_large_zigzag() {
    let brief = json!({"markers": {}, "settings": {}});
    let fields = json!({
        "brief": brief, "trails": {}, "suites": ["trails"], "runs": 2, "method": {"nodes": 2000},
        "environments": [{"kind": "zigzag", "size": 512}],
    });
    let Response::RoadmapStudy { trials } =
        engine(&room(&[])).run(&request("roadmap-study", &[fields])).unwrap()
    else {
        panic!()
    };
    let found: Vec<_> = trials
        .iter()
        .filter(|trial| trial.success > 0.0)
        .map(|trial| (&*trial.method, trial.success))
        .collect();
    assert_eq!((trials.len(), found), (12, vec![("Full trail", 1.0), ("Full trail, loop-free", 1.0)]));
    assert!(
        trials
            .iter()
            .all(|trial| trial.checks > 1000.0
                && trial.stretch.is_none_or(|ratio| (1.0..1.3).contains(&ratio)))
    );
    for kind in EnvironmentKind::ALL {
        let scene = finish(
            Environment { kind, size: 256, trail: EnvironmentTrail::Misleading }.scene(&Meter::default()),
        )
        .unwrap();
        let found = plan(&scene, json!({"nodes": 10}));
        assert!(
            found.shortest[0].unwrap() > 362.0 && found.trail_edges > 0 && found.left_out == 0,
            "{kind:?}"
        );
    }
}

#[test]
fn the_exported_graph_has_every_node_and_edge() {
    let scene = between(
        room(&[[4.0, 4.0, 6.0, 6.0]]),
        p(1.0, 1.0),
        p(9.0, 9.0),
        recorded("id,t,x,y\n1,0,1,1\n1,1,4,1\n"),
    );
    let (found, engine) = (plan(&scene, json!({"nodes": 50})), engine(&scene.level));
    let [json, xml] = [ExportFormat::Json, ExportFormat::GraphMl].map(|format| {
        let requests = vec![asked(&scene, json!({"nodes": 50}), json!({"graph": false}))];
        let export = ExportRequest { format, requests, table: None, settings: Brief::from(&scene).settings };
        let Response::Export { text } = engine.run(&Request::Export(export)).unwrap() else { panic!() };
        text
    });
    let graph: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        [&graph["nodes"], &graph["edges"]].map(|list| list.as_array().unwrap().len()),
        [50, found.edges]
    );
    assert_eq!(graph["edges"][0], json!({"source": 0, "target": 1, "length": 3, "trail": 1, "link": 0}));
    assert_eq!(
        (xml.matches("<edge ").count(), found.graph.unwrap().edges[0].kind),
        (found.edges, EdgeKind::Trail)
    );
}

#[test]
fn what_cannot_be_built_is_refused_at_once() {
    let scene = between(room(&[]), p(1.0, 1.0), p(9.0, 9.0), Trails::default());
    let cases = [
        (json!({"nodes": 2_000_000}), "from 1 to 1000000 nodes"),
        (json!({"nodes": 100_000, "neighbour_radius": 5}), "over 4000000 edges"),
        (json!({"neighbour_radius": -1}), "above 0"),
        (json!({"mix": {"raw-trails": 1}}), "needs trails"),
        (json!({"mix": {"halton": 0}}), "not all 0"),
        (json!({"kind": "rrt", "mix": {"bridge": 1}}), "a tree's points"),
        (json!({"kind": "grid", "neighbour_radius": 1e-9}), "gateways"),
    ];
    cases.into_iter().for_each(|(method, words)| {
        assert_refused(&engine(&scene.level), &asked(&scene, method, json!({})), words)
    });
}
