// What the full page needs once the user does more than watch the first screen. It is a download of its own.
export { addAnalyses } from "./analyses";
export { SAMPLE_TEXTS } from "./document/sample-texts";
export { PENS } from "./edit/pens";
export { openScenario } from "./graphs/dropping";
export { EditTool } from "./tools/edit-tool";
export { ImportTool } from "./tools/import-tool";
export { ON_OPEN_GROUND, takeTrails } from "./trails/dropped";
export { trailFiles } from "./trails/trails";
export { sightSettings, storeyBar } from "./ui/storey-bar";
