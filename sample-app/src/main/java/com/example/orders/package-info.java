/** A small order service that uses id-starter. */
@NullMarked
package com.example.orders;

import org.jspecify.annotations.NullMarked;
