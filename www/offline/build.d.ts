/** Every file of the site, from its root. */
declare const FILES: string[];
/** A hash of their contents. */
declare const BUILD: string;
