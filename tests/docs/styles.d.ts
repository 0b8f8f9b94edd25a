// By name, so that a snippet which imports a stylesheet that does not exist fails.
declare module "@oriel/app-kit/view.css";
declare module "@oriel/canvas/styles.css";
declare module "@oriel/react/popup.css";
declare module "@oriel/react/shell.css";
declare module "@oriel/react/styles.css";
