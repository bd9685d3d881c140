/** How many tasks a stage gets, and how a source's work is divided among them. */
package dev.bedroll.core.shuffle;
