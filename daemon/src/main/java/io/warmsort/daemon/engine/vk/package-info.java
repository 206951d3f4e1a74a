/** The Vulkan engine. */
@NullMarked
package io.warmsort.daemon.engine.vk;

import org.jspecify.annotations.NullMarked;
