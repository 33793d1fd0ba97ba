#pragma once

#include <span>

#include "cli/common/command.hpp"

namespace clarion::cli {

/// What the shells' scripts get from `clarion __complete WORD...`, whose last word is the one being typed.
///
/// The first line is "files" or "folders", a tab, and the start of the word that is not part of the path. Or
/// it is "words", and each further line is a whole word, a tab and its description.
std::string suggestions_for(const Commands& commands, std::span<const std::string> words);

}  // namespace clarion::cli
