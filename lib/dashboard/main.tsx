import { render } from "preact";
import { Dashboard } from "./dashboard.tsx";
import { WidgetWindow } from "./widget/window.tsx";

// The programs that open a file take no fragment, so there the name says it.
const isWidget = location.hash ? location.hash === "#widget" : location.pathname.endsWith("/widget.html");
render(isWidget ? <WidgetWindow /> : <Dashboard />, document.body);
