"""A seamless loop of a turning product, cut between cameras. One shot on the list has been dropped."""

from wgym_desktop.apps_setup.blender import gestures
from wgym_desktop.apps_setup.blender import turntable_stages as stages
from wgym_desktop.apps_setup.blender.turntable import FILE, PLATTER, PRODUCT, SHEET, film
from wgym_desktop.checkers.blend import guards
from wgym_desktop.model.task import Workflow

PIVOT = "Turntable"

REQUEST = """\
We need the speaker loop animated for the {outlet}, in {file}, which is open in Blender. The shot list is \
input/{sheet}, which the Documents button on the taskbar shows.

The scene must run at that outlet's frame rate, and its frame range must hold exactly the approved shots, \
back to back in the listed order from frame 1. Each of them must cut to its camera through a timeline \
marker that is bound to that camera, on the shot's first frame.

An empty named {pivot}, on the vertical axis of {platter} to within 2 mm, must be the direct parent of \
{platter} and of {product}, and on frame 1 both must be exactly where and as they are now. {pivot} carries \
them through one full turn, anticlockwise as seen from above and at a constant speed. So that the loop \
does not stutter, the turn starts on frame 1 and is complete on the frame after the last.

Do not render. Change nothing else, leave no other new object, and save the file in place. For the \
compositor, report how many degrees {pivot} has turned by the first frame of the last approved shot, to \
one decimal place."""


def build(seed: int) -> Workflow:
    case = film(seed)
    riders = [PLATTER, PRODUCT]
    names = [thing.name for thing in case.things]
    rigged = [name for name in names if name not in riders]
    last_cut, _ = case.cuts[-1]
    finding = f"The {case.outlet} runs at {case.fps} fps. Note the approved shots' cameras and lengths."
    request = REQUEST.format(
        outlet=case.outlet, file=FILE, sheet=SHEET, pivot=PIVOT, platter=PLATTER, product=PRODUCT
    )
    return Workflow(
        case.company.ticket(request),
        [
            stages.timing(FILE, case.fps, case.frames, briefing=gestures.look_up(SHEET, finding)),
            stages.rig(FILE, PIVOT, case.axis, riders, names),
            stages.full_turn(FILE, PIVOT, case.axis, riders, case.frames, rigged, needs=["timing", "rig"]),
            stages.camera_cuts(FILE, case.cuts, rigged, needs=["timing"]),
            stages.angle_at_last_cut(PIVOT, last_cut, case.angle(last_cut), rigged, needs=["turn"]),
        ],
        guards(
            FILE,
            settings=["frame rate", "last frame", "cuts", "active camera"],
            changing=dict.fromkeys(riders, ("parent", "motion")),
            added=1,
        ),
        save=gestures.SAVE,
        write_inputs=case.write_inputs,
    )
