-- AlterTable
ALTER TABLE "metalakes" ADD COLUMN     "fourEyes" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "log" ADD COLUMN     "approver" TEXT,
ADD COLUMN     "approverId" INTEGER;

-- CreateTable
CREATE TABLE "proposals" (
    "id" SERIAL NOT NULL,
    "metalakeId" INTEGER NOT NULL,
    "proposer" TEXT NOT NULL,
    "proposerId" INTEGER NOT NULL,
    "sentAt" TIMESTAMP(3) NOT NULL,
    "message" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "needed" TEXT NOT NULL,
    "format" INTEGER NOT NULL,
    "changes" TEXT NOT NULL,
    "basis" TEXT,
    "draftId" INTEGER,
    "draftVersion" INTEGER,
    "object" TEXT,
    "objectId" INTEGER,
    "until" TIMESTAMP(3),
    "author" TEXT,
    "authorId" INTEGER,
    "status" TEXT NOT NULL,
    "closedBy" TEXT,
    "closedById" INTEGER,
    "closedAt" TIMESTAMP(3),
    "comment" TEXT,
    "appliedAs" INTEGER,

    CONSTRAINT "proposals_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "proposals_status_metalakeId_idx" ON "proposals"("status", "metalakeId");

-- CreateIndex
CREATE INDEX "proposals_proposerId_metalakeId_idx" ON "proposals"("proposerId", "metalakeId");

-- CreateIndex
CREATE INDEX "proposals_closedById_metalakeId_idx" ON "proposals"("closedById", "metalakeId");

-- AddForeignKey
ALTER TABLE "proposals" ADD CONSTRAINT "proposals_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
