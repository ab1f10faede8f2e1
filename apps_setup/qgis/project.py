"""Writes a QGIS project and its data. QGIS fills in whatever the project leaves out."""

from collections.abc import Sequence
from pathlib import Path

from shapely import total_bounds

from wgym_desktop.apps_setup.qgis.geopackage import Layer, write_geopackage
from wgym_desktop.apps_setup.qgis.projection import UTM, WGS84

PROJECT, DATA = "input/town.qgs", "input/town.gpkg"
_QGIS_IDS = {UTM: 3094, WGS84: 3452}
_MARGIN = 40
_NEW_LAYER_COLOUR = "230,126,34,130"


def write_project(folder: Path, layers: Sequence[Layer]) -> None:
    """`layers` go from the top of the map down, and the view fits the last."""
    write_geopackage(folder / Path(DATA).name, layers)
    west, south, east, north = total_bounds([each["geometry"] for each in layers[-1].features])
    (folder / Path(PROJECT).name).write_text(
        f"""<qgis version="3.40.6-Bratislava" projectname="">
<projectCrs>{_crs(UTM)}</projectCrs>
<layer-tree-group>{"".join(map(_tree_entry, layers))}</layer-tree-group>
<mapcanvas name="theMapCanvas"><units>meters</units>
<extent><xmin>{west - _MARGIN}</xmin><ymin>{south - _MARGIN}</ymin>
<xmax>{east + _MARGIN}</xmax><ymax>{north + _MARGIN}</ymax></extent>
<destinationsrs>{_crs(UTM)}</destinationsrs></mapcanvas>
<projectlayers>{"".join(map(_map_layer, layers))}</projectlayers>
<properties>
<SpatialRefSys><ProjectionsEnabled type="int">1</ProjectionsEnabled></SpatialRefSys>
<Measure><Ellipsoid type="QString">NONE</Ellipsoid></Measure>
<Measurement><AreaUnits type="QString">m2</AreaUnits>
<DistanceUnits type="QString">meters</DistanceUnits></Measurement>
<Gui><SelectionColorRedPart type="int">255</SelectionColorRedPart>
<SelectionColorGreenPart type="int">255</SelectionColorGreenPart>
<SelectionColorBluePart type="int">0</SelectionColorBluePart></Gui>
<Paths><Absolute type="bool">false</Absolute></Paths>
</properties>
<ProjectStyleSettings RandomizeDefaultSymbolColor="0" DefaultSymbolOpacity="1">
<markerSymbol>{_symbol("POINT", "192,57,43,255", 0.1)}</markerSymbol>
<lineSymbol>{_symbol("LINESTRING", "192,57,43,255", 1.2)}</lineSymbol>
<fillSymbol>{_symbol("POLYGON", _NEW_LAYER_COLOUR, 0.3)}</fillSymbol>
</ProjectStyleSettings>
</qgis>
""",
        encoding="utf-8",
    )


def _crs(epsg: int) -> str:
    return f"<spatialrefsys><srsid>{_QGIS_IDS[epsg]}</srsid><authid>EPSG:{epsg}</authid></spatialrefsys>"


def _tree_entry(layer: Layer) -> str:
    return f'\n<layer-tree-layer id="{layer.name}_layer" name="{layer.name}" checked="Qt::Checked"/>'


def _map_layer(layer: Layer) -> str:
    drawn = layer.kind and (
        f'<srs>{_crs(layer.epsg)}</srs>\n<renderer-v2 type="singleSymbol">'
        f"<symbols>{_symbol(layer.kind, layer.colour, layer.width)}</symbols></renderer-v2>"
    )
    return f"""
<maplayer type="vector"><id>{layer.name}_layer</id><layername>{layer.name}</layername>
<datasource>./{Path(DATA).name}|layername={layer.name}</datasource><provider encoding="UTF-8">ogr</provider>
{drawn or ""}</maplayer>"""


def _symbol(kind: str, colour: str, width: float) -> str:
    """Each kind of symbol ignores the options of the others."""
    family = {"POINT": "marker", "LINESTRING": "line", "POLYGON": "fill"}[kind]
    options = {"color": colour, "outline_color": "90,90,90,255", "outline_width": width}
    options |= {"line_color": colour, "line_width": width}
    listed = "".join(
        f'<Option type="QString" name="{name}" value="{value}"/>' for name, value in options.items()
    )
    return (
        f'<symbol type="{family}" name="0" alpha="1"><layer class="Simple{family.title()}" enabled="1">'
        f'<Option type="Map">{listed}</Option></layer></symbol>'
    )
