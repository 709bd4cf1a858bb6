"""A widget that shows a captioned board, and the player, which is no more than that.

Python draws. The scripts in `render/web/` only listen.
"""

from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from satdoku.notebook.frames import frames_of
from satdoku.notebook.html import story_html, svg_of
from satdoku.render.steps import web_files
from satdoku.render.stories import View
from satdoku.render.svg import safe

_WIDGET = "application/vnd.jupyter.widget-view+json"
# Under a still picture, JupyterLab need not say "model not found".
_HIDE_LOST_WIDGET = (
    "<style>.jp-OutputArea-child:has(.satdoku-still) + .jp-OutputArea-child"
    ":has(> .jp-OutputArea-output.lm-Panel):not(:has(.jp-OutputArea-output > *))"
    " { display: none }</style>"
)


class Captioned(anywidget.AnyWidget):
    _css = web_files("widgets.css")
    svg = traitlets.Unicode().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    #: The output that the notebook keeps. Once the page is reloaded, only the script can renew it.
    still = traitlets.Unicode().tag(sync=True)
    still_class = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._still_output: Any = None
        super().__init__(**traits)
        self.still_class = f"satdoku-{self.model_id}"

    def _show(self, caption: str, view: View, svg: str, text: str = "") -> None:
        story = story_html([caption, view, "This is a still picture. Run the cell to use it."])
        if text:
            lines = "\n".join(map(safe, text.split("\n")))
            story += f"<details><summary>The puzzle as text</summary><pre>{lines}</pre></details>"
        still = f'<div class="satdoku-still {self.still_class}">{story}</div>{_HIDE_LOST_WIDGET}'
        with self.hold_sync():
            self.caption, self.svg, self.still = caption, svg, still
        if self._still_output:
            self._still_output.update(self._still(), raw=True)

    def _still(self) -> dict[str, str]:
        return {"text/html": self.still, "text/plain": f"<{type(self).__name__}>"}

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | self._still(), metadata

    def _ipython_display_(self) -> None:
        """Two outputs: a still picture, and the widget, which hides that picture while it is there.

        In one output, JupyterLab would choose the widget even after its kernel has gone.
        """
        self._still_output = self._still_output or DisplayHandle()  # type: ignore[no-untyped-call]
        self._still_output.display(self._still(), raw=True)
        widget = {_WIDGET: self._repr_mimebundle_()[0][_WIDGET], "text/plain": ""}
        display(widget, raw=True)  # type: ignore[no-untyped-call]


class Player(Captioned):
    _esm = web_files("widgets.js", "player.js")
    index = traitlets.Int(0).tag(sync=True)
    #: The `index` that the picture answers. The browser may be ahead of it.
    shown = traitlets.Int(0).tag(sync=True)
    length = traitlets.Int().tag(sync=True)

    def __init__(self, steps: Any, limit: int) -> None:
        self._frames = frames_of(steps, limit)
        super().__init__(length=len(self._frames))
        self.observe(self._update, "index")
        self._update()

    def _update(self, change: object = None) -> None:
        index = min(max(self.index, 0), self.length - 1)
        caption, view = self._frames[index]
        caption = f"Step {index + 1} of {self.length}. {caption}"
        with self.hold_sync():
            self.shown = self.index
            self._show(caption, view, svg_of(view, roomy=True))
