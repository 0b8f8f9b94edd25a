export { createOrielRoute, type OrielRoute } from "./oriel-route.ts";
