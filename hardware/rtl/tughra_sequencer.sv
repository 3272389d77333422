// Issues one instruction in every cycle, for the oldest context that is not waiting for a result.
module tughra_sequencer
  import tughra_pkg::*;
  import tughra_program_pkg::*;
#(
    parameter int Contexts = 8,
    // Cycles from an instruction to the first that may read its result.
    parameter int Latency = 12,
    localparam int ContextBits = index_bits(Contexts)
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [ContextBits-1:0] oldest_i,
    input logic                   start_i,
    input logic [ContextBits-1:0] start_context_i,

    // A context's steps come from address 0 up, and are run from the top down.
    input logic                            step_valid_i,
    input logic                            steps_done_i,
    input logic          [ContextBits-1:0] step_context_i,
    input step_address_t                   step_address_i,
    input step_t                           step_i,

    output logic                          issue_valid_o,
    output logic        [ContextBits-1:0] issue_context_o,
    output instruction_t                  instruction_o,
    output logic        [ BaseWindow-2:0] entry_o
);

  localparam int StallBits = $clog2(Latency);
  localparam int StepRamBits = $clog2(Contexts) + StepAddressBits;

  typedef struct packed {
    pc_t                   pc;
    logic [6:0]            repeated;
    logic [BaseWindow-2:0] entry;
    step_address_t         step_address;
    step_t                 next_step;
  } thread_t;

  thread_t threads[Contexts];
  logic [Contexts-1:0] ready;

  logic [ContextBits-1:0] chosen;
  always_comb begin
    chosen = '0;
    for (int i = Contexts - 1; i >= 0; i--) if (ready[i]) chosen = ContextBits'(i);
    // The contexts are a ring, so those from the oldest up come before those below it.
    for (int i = Contexts - 1; i >= 0; i--) if (ready[i] && i >= int'(oldest_i)) chosen = ContextBits'(i);
  end

  thread_t thread;
  instruction_t instruction;
  logic again;
  pc_t next_pc;
  assign thread = threads[chosen];
  assign instruction = Program[thread.pc];
  assign again = instruction.flow == FlowRepeat && thread.repeated != instruction.repeats;

  always_comb begin
    if (instruction.flow == FlowDispatch) begin
      next_pc = routine_start(thread.next_step.operation, thread.next_step.negative, thread.next_step.with_t);
    end else begin
      next_pc = again ? thread.pc - 1'b1 : thread.pc + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    issue_valid_o   <= rst_ni && |ready;
    issue_context_o <= chosen;
    instruction_o   <= instruction;
    entry_o         <= thread.entry;
  end

  // Every instruction fetches its context's next step, so it is at hand from the third of a routine on.
  step_t fetched;
  tughra_ram #(.Width($bits(step_t)), .Depth(Contexts << StepAddressBits)) u_steps (
      .clk_i,
      .write_i(step_valid_i),
      .write_address_i(StepRamBits'({step_context_i, step_address_i})),
      .write_data_i(step_i),
      .blank_i(1'b0),
      .read_address_i(StepRamBits'({chosen, thread.step_address})),
      .read_data_o(fetched)
  );

  for (genvar i = 0; i < Contexts; i++) begin : gen_context
    localparam logic [ContextBits-1:0] Self = ContextBits'(i);

    thread_t thread_q;
    logic running_q, awaiting_q, has_steps_q, issuing;
    logic [StallBits-1:0] stall_q;

    assign threads[i] = thread_q;
    assign ready[i] = running_q && stall_q == '0 && (has_steps_q || !awaiting_q);
    assign issuing = ready[i] && chosen == Self;

    always_ff @(posedge clk_i) begin
      if (stall_q != '0) stall_q <= stall_q - 1'b1;

      if (issuing) begin
        thread_q.pc <= next_pc;
        if (instruction.stall) stall_q <= StallBits'(Latency - 1) - StallBits'(instruction.lead);
        case (instruction.flow)
          FlowRepeat: thread_q.repeated <= again ? thread.repeated + 1'b1 : '0;
          FlowAwait: awaiting_q <= 1'b1;
          FlowDispatch: begin
            thread_q.entry <= thread.next_step.entry;
            thread_q.step_address <= thread.step_address - 1'b1;
          end
          FlowFinish: running_q <= 1'b0;
          default: ;
        endcase
      end

      if (issue_valid_o && issue_context_o == Self) thread_q.next_step <= fetched;
      if (step_valid_i && step_context_i == Self) thread_q.step_address <= step_address_i;
      if (steps_done_i && step_context_i == Self) has_steps_q <= 1'b1;

      if (start_i && start_context_i == Self) begin
        running_q <= 1'b1;
        awaiting_q <= 1'b0;
        has_steps_q <= 1'b0;
        stall_q <= '0;
        thread_q.pc <= '0;
        thread_q.repeated <= '0;
      end
      if (!rst_ni) running_q <= 1'b0;
    end
  end

endmodule
