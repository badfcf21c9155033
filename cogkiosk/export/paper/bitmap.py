"""Draws a sheet as a picture, for printers that cannot take a PDF."""

from PIL import Image, ImageDraw, ImageFont

from cogkiosk.display.glyphs import with_boxes
from cogkiosk.display.items import Box, Disc, Line, Text, placed
from cogkiosk.export.paper.pdf import Sheet, baseline, font_file

_DPI = 200
_ANCHORS = {"left": "ls", "centre": "ms", "right": "rs"}


def rendered(sheet: Sheet) -> Image.Image:
    """This draws with Pillow, since the screen's painter works only on the main thread."""
    scale = _DPI / 72
    image = Image.new("RGB", (round(sheet.size[0] * scale), round(sheet.size[1] * scale)), "white")
    draw = ImageDraw.Draw(image)
    for item in placed(sheet.items, 0, 0, scale):
        match item:
            case Box(rect, colour, radius, outline):
                corners = [round(edge) for edge in (rect.x, rect.y, rect.right, rect.bottom)]
                fill = None if outline else colour
                draw.rounded_rectangle(corners, round(radius), fill, colour, round(outline) or 1)
            case Disc(x, y, diameter, colour):
                draw.circle((x, y), diameter / 2, colour)
            case Line(x1, y1, x2, y2, width, colour):
                draw.line((x1, y1, x2, y2), colour, round(width) or 1)
            case Text():
                font = ImageFont.truetype(font_file(item.weight), item.size)
                place, anchor = (item.x, baseline(item)), _ANCHORS[item.align]
                draw.text(place, with_boxes(item.text), item.colour, font, anchor)
    return image
