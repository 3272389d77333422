// Reduces a digest, or multiplies by a half-size factor, modulo the group order L: Horner's rule, a bit at a time.
//
// The total stays in [-L, L). Each doubling takes L away if it is not negative and adds L if it is, so there is no
// comparison, and one correction at the end. The operands must hold still until done.
module tughra_mod_order
  import tughra_pkg::*;
  import tughra_program_pkg::HalfBits;
  import tughra_constants_pkg::GroupOrder;
(
    input logic clk_i,
    input logic rst_ni,

    input logic         reduce_i,
    input logic [511:0] digest_i,

    // A multiplicand of L or more gives a meaningless result, in bounded time.
    input logic         multiply_i,
    input half_t        factor_i,
    input logic [252:0] multiplicand_i,

    // Done lasts one cycle, and the result until the next start.
    output logic         done_o,
    output logic [252:0] result_o
);

  typedef enum logic [1:0] {
    Idle,
    Double,
    Add,
    Correct
  } state_e;

  state_e state_q;
  logic [253:0] total_q, term, sum;
  logic [8:0] position_q;
  logic multiplying_q, negative;
  // The digest's bit is fetched a cycle ahead, which keeps its multiplexer out of the adder's path.
  logic digest_bit_q;
  logic [8:0] next_position;

  assign negative = total_q[253];
  assign result_o = total_q[252:0];
  assign next_position = state_q == Idle ? 9'd511 : position_q - 1'b1;
  assign term = !negative ? -254'(GroupOrder) : state_q == Add ? 254'(multiplicand_i) : 254'(GroupOrder);

  tughra_wide_adder #(.Width(254)) u_adder (
      .a_i(state_q == Double ? {total_q[252:0], digest_bit_q && !multiplying_q} : total_q),
      .b_i(term),
      .carry_i(1'b0),
      .sum_o(sum)
  );

  logic factor_bit, bit_finished;
  assign factor_bit = multiplying_q && factor_i[position_q[$clog2(HalfBits+1)-1:0]];
  // The multiplicand is added only to a negative total. Otherwise a cycle first takes L away.
  assign bit_finished = state_q == Double && !factor_bit || state_q == Add && negative;

  always_ff @(posedge clk_i) begin
    digest_bit_q <= digest_i[next_position];
    done_o <= state_q == Correct;

    if (state_q inside {Double, Add} || state_q == Correct && negative) total_q <= sum;
    if (state_q == Double) state_q <= Add;
    if (state_q == Correct) state_q <= Idle;
    if (bit_finished) begin
      position_q <= next_position;
      state_q <= position_q == '0 ? Correct : Double;
    end

    if (reduce_i || multiply_i) begin
      state_q <= Double;
      total_q <= '0;
      multiplying_q <= multiply_i;
      position_q <= multiply_i ? 9'(HalfBits) : 9'd511;
    end
    if (!rst_ni) begin
      state_q <= Idle;
      done_o  <= 1'b0;
    end
  end

endmodule
