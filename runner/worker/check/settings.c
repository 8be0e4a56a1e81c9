#include "runner/worker/check/settings.h"

void settings_watch(Device *device, DeviceSettings *known, const VariantRuns *suspects)
{
    DeviceSettings now = device->operations->read_settings(device);
    for (size_t i = 0; i < COUNT_OF(now.items); i++) {
        if (now.items[i].value == known->items[i].value)
            continue;
        LIST_EACH (c, suspects) {
            case_note(*c, (Note){NOTE_CHANGES_SETTING, .name = now.items[i].name});
            (*c)->observed.keeps_stream = true;
        }
    }
    *known = now;
}
