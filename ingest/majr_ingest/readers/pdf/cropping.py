"""Finds the text that a PDF holds and does not show: a figure is often a whole page of the manuscript, cropped."""

import ctypes
import math

import pypdfium2
from pypdfium2 import raw

# Left, bottom, right and top.
Box = tuple[float, float, float, float]

_EVERYWHERE: Box = (-math.inf, -math.inf, math.inf, math.inf)
_MAX_DEPTH = 15


def cropped_text(page: pypdfium2.PdfPage) -> set[bytes]:
    """Return the addresses of the text objects that lie outside the frame of the figure that holds them."""
    hidden = set()
    # For each depth, the way to the page's coordinates and what can be seen there.
    frames = {0: (pypdfium2.PdfMatrix(), _EVERYWHERE)}
    for drawn in page.get_objects(filter=[raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_TEXT], max_depth=_MAX_DEPTH):
        is_form = drawn.type == raw.FPDF_PAGEOBJ_FORM
        if is_form or drawn.level:
            matrix, seen = frames[drawn.level]
            for clip in _clips(drawn):
                seen = _shared(seen, matrix.on_rect(*clip))
            if is_form:
                frames[drawn.level + 1] = (drawn.get_matrix().multiply(matrix), seen)
            else:
                left, bottom, right, top = _shared(seen, matrix.on_rect(*drawn.get_bounds()))
                if left > right or bottom > top:
                    hidden.add(bytes(drawn.raw))
    return hidden


def _shared(one: Box, other: Box) -> Box:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


def _clips(drawn: pypdfium2.PdfObject) -> list[Box]:
    clip, boxes = raw.FPDFPageObj_GetClipPath(drawn), []
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = [
            (x.value, y.value)
            for segment in range(raw.FPDFClipPath_CountPathSegments(clip, path))
            if raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
        ]
        if points:
            xs, ys = zip(*points, strict=True)
            boxes.append((min(xs), min(ys), max(xs), max(ys)))
    return boxes
