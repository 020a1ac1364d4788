// The samples that the first screen does not show. They load with the tools.
import customs from "../../samples/customs.levelscope.json?raw";
import foundry from "../../samples/foundry.levelscope.json?raw";
import gallery from "../../samples/gallery.levelscope.json?raw";
import manor from "../../samples/manor.levelscope.json?raw";
import { FIRST_SAMPLE } from "./samples";

export const SAMPLE_TEXTS = { barrow: FIRST_SAMPLE, customs, foundry, gallery, manor };
