#pragma once

#include "core/audit/session.h"
#include "core/effects/effect.h"
#include "ui/widgets/textview.h"

namespace tw::ui {

/// An entry made ready for reading. Building it can take a while, so that happens off the GUI thread.
struct EntryDetail {
    struct Section {
        QString title;
        QString text;
        TextView::Syntax syntax = TextView::Syntax::Plain;
        QString whenEmpty;
    };

    Entry entry;
    Section arguments; ///< As a command or a diff, where they are one.
    std::optional<Section> rawArguments; ///< As JSON, if `arguments` is not.
    Section result;
    std::optional<Section> rawResult;
    Effects effects;
    std::vector<Note> notes;

    static EntryDetail of(Entry entry);
};

} // namespace tw::ui
